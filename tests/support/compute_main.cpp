#include "support/registry.h"

int main(int argc, char** argv)
{
    qputenv("RC_PARAMS", "seed=1 max_success=200");
    const QCoreApplication application(argc, argv);
    return spectau::test::runTests(QCoreApplication::arguments());
}
