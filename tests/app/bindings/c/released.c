/* The API as it was released. Nothing here may change: a line that stops compiling or linking is a program of a user's
 * that stops working. What a later release adds gets new lines. */

#include <spectau.h>

#define SAME(value, released) _Static_assert((value) == (released), #value)
#define MEMBER(Struct, member, Type, word)                                                                             \
    _Static_assert(offsetof(Struct, member) == (word) * sizeof(void*) &&                                               \
                       _Generic(((Struct*)0)->member, __typeof__(Type) : 1),                                           \
                   #member)
#define FUNCTION(name, Returned, ...) Returned (*const released_##name)(__VA_ARGS__) = spectau_##name

/* clang-format off */
SAME(SPECTAU_OK, 0); SAME(SPECTAU_BAD_DATA, 1); SAME(SPECTAU_BAD_USAGE, 2); SAME(SPECTAU_NO_DEVICE, 3);
SAME(SPECTAU_CANCELLED, 130);
SAME(SPECTAU_UINT8, 0); SAME(SPECTAU_INT8, 1); SAME(SPECTAU_UINT16, 2); SAME(SPECTAU_INT16, 3); SAME(SPECTAU_UINT32, 4);
SAME(SPECTAU_INT32, 5); SAME(SPECTAU_UINT64, 6); SAME(SPECTAU_INT64, 7); SAME(SPECTAU_FLOAT32, 8); SAME(SPECTAU_FLOAT64, 9);
SAME(SPECTAU_ROW_MAJOR, 0); SAME(SPECTAU_COLUMN_MAJOR, 1);
SAME(SPECTAU_REAL, 0); SAME(SPECTAU_WHOLE, 1); SAME(SPECTAU_TRUTH, 2); SAME(SPECTAU_TEXT, 3);
SAME(sizeof(spectau_column), 4 * sizeof(void*)); /* Callers step through these. */
/* clang-format on */

MEMBER(spectau_fact, key, const char*, 0);
MEMBER(spectau_fact, form, spectau_form, 1);
MEMBER(spectau_fact, number, double, 2);
MEMBER(spectau_fact, text, const char*, 3);
MEMBER(spectau_column, name, const char*, 0);
MEMBER(spectau_column, form, spectau_form, 1);
MEMBER(spectau_column, numbers, const double*, 2);
MEMBER(spectau_column, texts, const char* const*, 3);
MEMBER(spectau_table, name, const char*, 0);
MEMBER(spectau_table, row_count, size_t, 1);
MEMBER(spectau_table, column_count, size_t, 2);
MEMBER(spectau_table, columns, const spectau_column*, 3);
MEMBER(spectau_array, name, const char*, 0);
MEMBER(spectau_array, axes, size_t, 1);
MEMBER(spectau_array, shape, const size_t*, 2);
MEMBER(spectau_array, values, const double*, 3);

FUNCTION(version, const char*, void);
FUNCTION(last_error, const char*, void);
FUNCTION(commands, const char*, void);
FUNCTION(devices, const char*, void);
FUNCTION(job_new, spectau_job*, const char*);
FUNCTION(job_free, void, spectau_job*);
FUNCTION(job_set_option, spectau_status, spectau_job*, const char*, const char*);
FUNCTION(job_set_number, spectau_status, spectau_job*, const char*, double);
FUNCTION(job_set_file, spectau_status, spectau_job*, const char*);
FUNCTION(job_set_array, spectau_status, spectau_job*, const void*, spectau_type, size_t, const size_t*, spectau_order);
FUNCTION(job_set_sparse, spectau_status, spectau_job*, const void*, spectau_type, const void*, const void*,
         spectau_type, const size_t*, spectau_order);
FUNCTION(job_set_names, spectau_status, spectau_job*, size_t, size_t, const char* const*);
FUNCTION(job_set_progress, void, spectau_job*, int (*)(void*, double, const char*), void*);
FUNCTION(job_cancel, void, spectau_job*);
FUNCTION(job_run, spectau_status, spectau_job*, spectau_result**);
FUNCTION(result_fact, const spectau_fact*, const spectau_result*, size_t);
FUNCTION(result_table, const spectau_table*, const spectau_result*, size_t);
FUNCTION(result_array, const spectau_array*, const spectau_result*, size_t);
FUNCTION(result_warning, const char*, const spectau_result*, size_t);
FUNCTION(result_number, double, const spectau_result*, const char*);
FUNCTION(result_column, const double*, const spectau_result*, const char*, const char*, size_t*);
FUNCTION(result_json, const char*, const spectau_result*);
FUNCTION(result_write, spectau_status, const spectau_result*, const char*);
FUNCTION(result_free, void, spectau_result*);
