/* A user's program, built against an installed copy. */

#define _POSIX_C_SOURCE 200809L

#include <spectau.h>

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(int holds, const char* condition, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s fails; the last error is: %s\n", line, condition, spectau_last_error());
        exit(1);
    }
}

/* Rows on a line: all their variance is in one component, and is 5 × that of 0, 1, 2 and 3. */
static const float byRows[] = {0, 0, 1, 2, 2, 4, 3, 6};
static const short byColumns[] = {0, 1, 2, 3, 0, 2, 4, 6};
static const size_t shape[] = {4, 2};

static spectau_job* newPca(void)
{
    spectau_job* job = spectau_job_new("pca");
    CHECK(spectau_job_set_number(job, "components", 1) == SPECTAU_OK);
    CHECK(spectau_job_set_array(job, byRows, SPECTAU_FLOAT32, 2, shape, SPECTAU_ROW_MAJOR) == SPECTAU_OK);
    return job;
}

static void checkVariance(spectau_job* job)
{
    spectau_result* result = NULL;
    size_t rows = 0;
    CHECK(spectau_job_run(job, &result) == SPECTAU_OK);
    const double* variance = spectau_result_column(result, "variance", "variance", &rows);
    CHECK(rows == 1 && fabs(variance[0] / (25.0 / 3) - 1) < 1e-5);
    CHECK(spectau_result_number(result, "components") == 1 && isnan(spectau_result_number(result, "absent")));
    CHECK(strstr(spectau_result_json(result), "\"analysis\": \"pca\"") != NULL);
    spectau_result_free(result);
}

static void* everyLayoutGivesTheSame(void* unused)
{
    const long long starts[] = {0, 3, 6}, indices[] = {1, 2, 3, 1, 2, 3};
    const double entries[] = {1, 2, 3, 2, 4, 6};
    spectau_job* job = newPca();
    checkVariance(job);
    CHECK(spectau_job_set_array(job, byColumns, SPECTAU_INT16, 2, shape, SPECTAU_COLUMN_MAJOR) == SPECTAU_OK);
    checkVariance(job);
    CHECK(spectau_job_set_sparse(job, entries, SPECTAU_FLOAT64, starts, indices, SPECTAU_INT64, shape,
                                 SPECTAU_COLUMN_MAJOR) == SPECTAU_OK);
    checkVariance(job);
    spectau_job_free(job);
    return unused;
}

static void errorsAreCodesAndMessages(void)
{
    spectau_job* job = newPca();
    spectau_result* result = NULL;
    CHECK(!spectau_job_new("guess") && strstr(spectau_last_error(), "no analysis called guess"));
    CHECK(spectau_job_set_option(job, "colour", "red") == SPECTAU_BAD_USAGE);
    CHECK(spectau_job_set_number(job, "components", 1.5) == SPECTAU_BAD_USAGE);
    CHECK(spectau_job_set_array(job, NULL, SPECTAU_FLOAT32, 2, shape, SPECTAU_ROW_MAJOR) == SPECTAU_BAD_USAGE);
    CHECK(spectau_job_run(NULL, &result) == SPECTAU_BAD_USAGE);
    CHECK(spectau_job_set_number(job, "device", 99) == SPECTAU_OK &&
          spectau_job_run(job, &result) == SPECTAU_NO_DEVICE);
    CHECK(spectau_job_set_file(job, "absent.csv") == SPECTAU_OK && spectau_job_run(job, &result) == SPECTAU_BAD_DATA);
    CHECK(!result && strstr(spectau_last_error(), "absent.csv: there is no such file"));
    spectau_job_free(job);
}

static int refuse(void* calls, double fraction, const char* text)
{
    (void)fraction, (void)text;
    return ++*(int*)calls;
}

static void aJobCanBeCancelledAndRunAgain(void)
{
    spectau_job* job = newPca();
    spectau_result* result = NULL;
    int calls = 0;
    spectau_job_cancel(job);
    CHECK(spectau_job_run(job, &result) == SPECTAU_CANCELLED);
    checkVariance(job);
    spectau_job_set_option(job, "method", "nipals");
    spectau_job_set_number(job, "tolerance", 0);
    spectau_job_set_number(job, "iterations", 1e9);
    spectau_job_set_progress(job, refuse, &calls);
    CHECK(spectau_job_run(job, &result) == SPECTAU_CANCELLED && calls > 0);
    spectau_job_free(job);
}

static void aForkedChildIsRefused(void)
{
    int status = 0;
    if (fork() == 0) {
        spectau_result* result = NULL;
        _exit((int)spectau_job_run(newPca(), &result));
    }
    CHECK(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == SPECTAU_NO_DEVICE);
}

int main(void)
{
    enum { THREADS = 4, SIGNALS = 32 };
    struct sigaction before[SIGNALS] = {0}, after[SIGNALS] = {0};
    pthread_t threads[THREADS];
    for (int i = 1; i < SIGNALS; ++i)
        sigaction(i, NULL, &before[i]);

    for (int i = 0; i < THREADS; ++i)
        CHECK(pthread_create(&threads[i], NULL, everyLayoutGivesTheSame, NULL) == 0);
    for (int i = 0; i < THREADS; ++i)
        pthread_join(threads[i], NULL);
    errorsAreCodesAndMessages();
    aJobCanBeCancelledAndRunAgain();
    aForkedChildIsRefused();

    for (int i = 1; i < SIGNALS; ++i)
        CHECK(sigaction(i, NULL, &after[i]) == 0 && after[i].sa_handler == before[i].sa_handler);
    return 0;
}
