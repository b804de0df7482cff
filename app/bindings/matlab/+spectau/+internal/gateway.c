/* The MEX file behind +spectau, for MATLAB and Octave.
 *
 *     json = gateway('commands' | 'devices')
 *     [facts, tables, arrays, json, warnings, assumptions] = gateway(command, data, options, names, folder)
 *
 * `options` is a cell array of texts, name and value in turn. `names` has a cell array of texts for each axis.
 * Facts, arrays and a table's columns are cell arrays with a name above each value. Tables have a name above their
 * columns. Arrays come with their axes reversed, and the number of those below.
 */
#define _GNU_SOURCE

#include "mex.h"
#include "spectau.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

/* An error leaves this file at once, and so does a lack of memory. The next call then frees these. */
static spectau_job* job;
static spectau_result* result;

static void release(void)
{
    spectau_result_free(result);
    spectau_job_free(job);
    result = NULL;
    job = NULL;
}

static void check(spectau_status status)
{
    if (status == SPECTAU_OK)
        return;
    release();
    mexErrMsgIdAndTxt(status == SPECTAU_BAD_USAGE   ? "spectau:usage"
                      : status == SPECTAU_NO_DEVICE ? "spectau:device"
                      : status == SPECTAU_CANCELLED ? "spectau:interrupted"
                                                    : "spectau:data",
                      "%s", spectau_last_error());
}

/* Neither program has a public way to ask for Ctrl+C, so these are looked for, and may be absent. */
static int isInterrupted(void* user, double fraction, const char* text)
{
    const volatile sig_atomic_t* inOctave = dlsym(RTLD_DEFAULT, "octave_interrupt_state");
    void* found = dlsym(RTLD_DEFAULT, "utIsInterruptPending");
    bool (*inMatlab)(void) = NULL;
    memcpy(&inMatlab, &found, sizeof found);
    (void)user, (void)fraction, (void)text;
    return (inOctave && *inOctave > 0) || (inMatlab && inMatlab());
}

/* An option as a call has it: 'tau0', or 'type', 'phase'. */
static const char* spelt(void* user, const char* name, const char* choice)
{
    static char text[200];
    const int length = snprintf(text, sizeof text, "'%.80s'", name);
    for (char* dash = strchr(text, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    if (choice)
        snprintf(text + length, sizeof text - (size_t)length, ", '%.80s'", choice);
    (void)user;
    return text;
}

/* Its memory goes when the call ends. */
static const char* textOf(const mxArray* array)
{
#ifdef MATLAB_MEX_FILE
    const char* text = array ? mxArrayToUTF8String(array) : NULL;
#else
    const char* text = array && mxIsChar(array) ? mxArrayToString(array) : NULL;
#endif
    if (!text)
        mexErrMsgIdAndTxt("spectau:usage", "a text is needed");
    return text;
}

static spectau_type typeOf(const mxArray* array)
{
    static const mxClassID classes[] = {mxUINT8_CLASS, mxINT8_CLASS,   mxUINT16_CLASS, mxINT16_CLASS,  mxUINT32_CLASS,
                                        mxINT32_CLASS, mxUINT64_CLASS, mxINT64_CLASS,  mxSINGLE_CLASS, mxDOUBLE_CLASS};
    for (int type = SPECTAU_UINT8; type <= SPECTAU_FLOAT64 && !mxIsComplex(array); ++type)
        if (mxGetClassID(array) == classes[type] || mxIsLogical(array))
            return (spectau_type)type;
    mexErrMsgIdAndTxt("spectau:data", "the data must be real numbers, or the name of a file");
    return SPECTAU_FLOAT64;
}

static spectau_status setInput(const mxArray* data)
{
    if (mxIsChar(data))
        return spectau_job_set_file(job, textOf(data));
    const spectau_type type = typeOf(data);
    const size_t axes = mxGetNumberOfDimensions(data);
    size_t* shape = mxCalloc(axes, sizeof *shape);
    for (size_t axis = 0; axis < axes; ++axis)
        shape[axis] = (size_t)mxGetDimensions(data)[axis];
    if (!mxIsSparse(data))
        return spectau_job_set_array(job, mxGetData(data), type, axes, shape, SPECTAU_COLUMN_MAJOR);
    return spectau_job_set_sparse(job, mxGetData(data), type, mxGetJc(data), mxGetIr(data),
                                  sizeof(mwIndex) == 8 ? SPECTAU_INT64 : SPECTAU_INT32, shape, SPECTAU_COLUMN_MAJOR);
}

static spectau_status setNames(size_t axis, const mxArray* list)
{
    const size_t count = list ? mxGetNumberOfElements(list) : 0;
    const char** names = mxCalloc(count + 1, sizeof *names);
    for (size_t i = 0; i < count; ++i)
        names[i] = textOf(mxGetCell(list, i));
    return spectau_job_set_names(job, axis, count, names);
}

static void setPair(mxArray* pairs, size_t index, const char* name, mxArray* value)
{
    mxSetCell(pairs, 2 * index, mxCreateString(name));
    mxSetCell(pairs, 2 * index + 1, value);
}

static mxArray* filled(mxArray* array, const double* values)
{
    if (!mxIsEmpty(array))
        memcpy(mxGetData(array), values, mxGetNumberOfElements(array) * sizeof *values);
    return array;
}

static mxArray* facts(void)
{
    size_t count = 0;
    while (spectau_result_fact(result, count))
        ++count;
    mxArray* pairs = mxCreateCellMatrix(2, count);
    for (size_t i = 0; i < count; ++i) {
        const spectau_fact* fact = spectau_result_fact(result, i);
        setPair(pairs, i, fact->key,
                fact->form == SPECTAU_TEXT    ? mxCreateString(fact->text)
                : fact->form == SPECTAU_TRUTH ? mxCreateLogicalScalar(fact->number != 0)
                                              : mxCreateDoubleScalar(fact->number));
    }
    return pairs;
}

static mxArray* valuesOf(const spectau_column* column, size_t rows)
{
    if (column->form != SPECTAU_TEXT)
        return filled(mxCreateDoubleMatrix(rows, 1, mxREAL), column->numbers);
    mxArray* texts = mxCreateCellMatrix(rows, 1);
    for (size_t i = 0; i < rows; ++i)
        mxSetCell(texts, i, mxCreateString(column->texts[i]));
    return texts;
}

static mxArray* tables(void)
{
    size_t count = 0;
    while (spectau_result_table(result, count))
        ++count;
    mxArray* pairs = mxCreateCellMatrix(2, count);
    for (size_t i = 0; i < count; ++i) {
        const spectau_table* table = spectau_result_table(result, i);
        mxArray* columns = mxCreateCellMatrix(2, table->column_count);
        for (size_t j = 0; j < table->column_count; ++j)
            setPair(columns, j, table->columns[j].name, valuesOf(&table->columns[j], table->row_count));
        setPair(pairs, i, table->name, columns);
    }
    return pairs;
}

static mxArray* arrays(void)
{
    size_t count = 0;
    while (spectau_result_array(result, count))
        ++count;
    mxArray* pairs = mxCreateCellMatrix(3, count);
    for (size_t i = 0; i < count; ++i) {
        const spectau_array* array = spectau_result_array(result, i);
        mwSize* shape = mxCalloc(array->axes + 1, sizeof *shape);
        for (size_t axis = 0; axis < array->axes; ++axis)
            shape[axis] = (mwSize)array->shape[array->axes - 1 - axis];
        shape[array->axes] = 1;
        mxSetCell(pairs, 3 * i, mxCreateString(array->name));
        mxSetCell(pairs, 3 * i + 1,
                  filled(mxCreateNumericArray(array->axes + 1, shape, mxDOUBLE_CLASS, mxREAL), array->values));
        mxSetCell(pairs, 3 * i + 2, mxCreateDoubleScalar((double)array->axes));
    }
    return pairs;
}

static mxArray* notes(const char* (*note)(const spectau_result*, size_t))
{
    size_t count = 0;
    while (note(result, count))
        ++count;
    mxArray* texts = mxCreateCellMatrix(count, 1);
    for (size_t i = 0; i < count; ++i)
        mxSetCell(texts, i, mxCreateString(note(result, i)));
    return texts;
}

void mexFunction(int outputs, mxArray* out[], int inputs, const mxArray* in[])
{
    release();
    if (inputs == 1) {
        out[0] = mxCreateString(strcmp(textOf(in[0]), "devices") == 0 ? spectau_devices() : spectau_commands());
        return;
    }
    if (inputs != 5 || outputs != 6 || !mxIsCell(in[2]) || !mxIsCell(in[3]))
        mexErrMsgIdAndTxt("spectau:usage", "this is for the functions of +spectau");

    job = spectau_job_new(textOf(in[0]));
    check(job ? SPECTAU_OK : SPECTAU_BAD_USAGE);
    spectau_job_set_wording(job, spelt, NULL);
    for (size_t i = 0; i + 1 < mxGetNumberOfElements(in[2]); i += 2)
        check(spectau_job_set_option(job, textOf(mxGetCell(in[2], i)), textOf(mxGetCell(in[2], i + 1))));
    check(setInput(in[1]));
    for (size_t axis = 0; axis < mxGetNumberOfElements(in[3]); ++axis)
        check(setNames(axis, mxGetCell(in[3], axis)));
    spectau_job_set_progress(job, isInterrupted, NULL);
    check(spectau_job_run(job, &result));
    if (!mxIsEmpty(in[4]))
        check(spectau_result_write(result, textOf(in[4])));
    out[0] = facts();
    out[1] = tables();
    out[2] = arrays();
    out[3] = mxCreateString(spectau_result_json(result));
    out[4] = notes(spectau_result_warning);
    out[5] = notes(spectau_result_assumption);
    release();
}
