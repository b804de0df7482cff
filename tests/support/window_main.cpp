#include "support/driver.h"
#include "support/registry.h"

int main(int argc, char** argv)
{
    const spectau::test::OffscreenApplication application(argc, argv);
    return spectau::test::runTests(QCoreApplication::arguments());
}
