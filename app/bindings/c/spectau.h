/* Spectau's analyses for C, and for whatever can call C.
 *
 *     spectau_job* job = spectau_job_new("stability");
 *     spectau_result* result = NULL;
 *     spectau_job_set_array(job, phase, SPECTAU_FLOAT64, 1, &count, SPECTAU_ROW_MAJOR);
 *     spectau_job_set_option(job, "stat", "oadev,mdev");
 *     if (spectau_job_run(job, &result) != SPECTAU_OK)
 *         fprintf(stderr, "%s\n", spectau_last_error());
 *
 * Text is UTF-8, and is copied. Any thread may make any call, and jobs may run side by side; but a job is used by one
 * thread at a time, except for spectau_job_cancel(). A result never changes. The library installs no signal handler.
 * A process that has computed cannot compute in a child that it forks.
 *
 * Later versions only add to this header.
 */
#ifndef SPECTAU_H
#define SPECTAU_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The same numbers as the exit statuses of spectau-cli. */
typedef enum spectau_status {
    SPECTAU_OK = 0,
    SPECTAU_BAD_DATA = 1, /* The input cannot be used, or the output cannot be written. */
    SPECTAU_BAD_USAGE = 2,
    SPECTAU_NO_DEVICE = 3,
    SPECTAU_CANCELLED = 130
} spectau_status;

typedef enum spectau_type {
    SPECTAU_UINT8 = 0,
    SPECTAU_INT8 = 1,
    SPECTAU_UINT16 = 2,
    SPECTAU_INT16 = 3,
    SPECTAU_UINT32 = 4,
    SPECTAU_INT32 = 5,
    SPECTAU_UINT64 = 6,
    SPECTAU_INT64 = 7,
    SPECTAU_FLOAT32 = 8,
    SPECTAU_FLOAT64 = 9
} spectau_type;

typedef enum spectau_order {
    SPECTAU_ROW_MAJOR = 0,   /* The last axis varies fastest, as in C and NumPy. Sparse: CSR. */
    SPECTAU_COLUMN_MAJOR = 1 /* The first does, as in Fortran and MATLAB. Sparse: CSC. */
} spectau_order;

typedef struct spectau_job spectau_job;
typedef struct spectau_result spectau_result;

const char* spectau_version(void);

/* The message of this thread's last call that failed. It lasts until the next that fails. */
const char* spectau_last_error(void);

/* JSON: a list of {name, title, method, gives, kinds, options}, with options as {name, type, help, default, choices}.
 */
const char* spectau_commands(void);

/* JSON: a list of {number, name, platform, is_cpu, usable, has_float64, units, memory}. */
const char* spectau_devices(void);

/* ---- Jobs ---- */

/* `command` is an analysis of spectau-cli, such as "pca", or "info". NULL if there is none of that name. */
spectau_job* spectau_job_new(const char* command);
void spectau_job_free(spectau_job* job);

/* An option is a flag of that command without its dashes: of the analysis, a step, reading or the devices. An _ may
 * stand for a -. A switch is "true" or "false", and NULL gives the default back. */
spectau_status spectau_job_set_option(spectau_job* job, const char* name, const char* value);
spectau_status spectau_job_set_number(spectau_job* job, const char* name, double value);

/* The input is the last of these three that was given. */
spectau_status spectau_job_set_file(spectau_job* job, const char* path);

/* Packed values in the machine's byte order; NaN is missing. They are never written, and must stay as they are until
 * the last run has returned. One axis is a clock record, two are a table, and more are a tensor. For "graph", a square
 * matrix holds the weights of the edges from rows to columns, and any other has a row for each edge: from, to and an
 * optional weight. */
spectau_status spectau_job_set_array(spectau_job* job, const void* values, spectau_type type, size_t axes,
                                     const size_t* shape, spectau_order order);

/* A table or a square matrix of weights, of `shape` rows and columns. The entries of row i, or in column-major order of
 * column i, are those from starts[i] up to starts[i + 1]. Starts and indices count from 0, and have `index_type`. */
spectau_status spectau_job_set_sparse(spectau_job* job, const void* values, spectau_type type, const void* starts,
                                      const void* indices, spectau_type index_type, const size_t shape[2],
                                      spectau_order order);

/* Names the rows (axis 0) or the columns (axis 1) of a matrix. Without names they are numbered from 1. */
spectau_status spectau_job_set_names(spectau_job* job, size_t axis, size_t count, const char* const* names);

/* It is called up to ten times a second, on the thread that runs the job. `fraction` is NaN if that is not known.
 * Returning other than 0 cancels the job. */
typedef int (*spectau_progress)(void* user, double fraction, const char* text);
void spectau_job_set_progress(spectau_job* job, spectau_progress progress, void* user);

/* Messages name an option by its flag, as in "give --type phase". With this, the job's errors and its results' warnings
 * and assumptions have what `wording` returns in its place; that is copied at once. `name` has no dashes, and `choice`
 * is NULL unless the message names one. It is called on the thread of the job's call. result.json keeps the flags. */
typedef const char* (*spectau_wording)(void* user, const char* name, const char* choice);
void spectau_job_set_wording(spectau_job* job, spectau_wording wording, void* user);

/* Makes the present run, or if there is none the next, end soon with SPECTAU_CANCELLED. */
void spectau_job_cancel(spectau_job* job);

/* Sets *result, or to NULL if it fails. A job can be changed, and run again. */
spectau_status spectau_job_run(spectau_job* job, spectau_result** result);

/* ---- Results. All that these give lasts until the result is freed. A list ends where an index gives NULL. ---- */

typedef enum spectau_form { SPECTAU_REAL = 0, SPECTAU_WHOLE = 1, SPECTAU_TRUTH = 2, SPECTAU_TEXT = 3 } spectau_form;

typedef struct spectau_fact {
    const char* key;
    spectau_form form;
    double number;    /* NaN for text. */
    const char* text; /* NULL for the others. */
} spectau_fact;

typedef struct spectau_column {
    const char* name;
    spectau_form form;
    const double* numbers;    /* NULL for text. */
    const char* const* texts; /* NULL for the others. */
} spectau_column;

/* The first column has the ids, which are numbers if they all are plain whole ones. */
typedef struct spectau_table {
    const char* name;
    size_t row_count;
    size_t column_count;
    const spectau_column* columns;
} spectau_table;

typedef struct spectau_array {
    const char* name;
    size_t axes;
    const size_t* shape;
    const double* values; /* Row-major. */
} spectau_array;

const spectau_fact* spectau_result_fact(const spectau_result* result, size_t index);
const spectau_table* spectau_result_table(const spectau_result* result, size_t index);
const spectau_array* spectau_result_array(const spectau_result* result, size_t index);
const char* spectau_result_warning(const spectau_result* result, size_t index);
/* A default that applied because the input says nothing. */
const char* spectau_result_assumption(const spectau_result* result, size_t index);

/* A number of the summary; NaN if there is none. */
double spectau_result_number(const spectau_result* result, const char* key);

/* A numeric column, and its length if `rows` is not NULL. NULL if there is none. */
const double* spectau_result_column(const spectau_result* result, const char* table, const char* column, size_t* rows);

/* The text of result.json. */
const char* spectau_result_json(const spectau_result* result);

/* Writes what --out does. */
spectau_status spectau_result_write(const spectau_result* result, const char* folder);

void spectau_result_free(spectau_result* result);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
