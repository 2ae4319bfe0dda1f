/* The module aeshash._native: its calls, their documentation and its state. */
#include "native.h"

#define KEY_DOC                                                                                    \
    "With a key, each digest is an HMAC; key=None is an error. prefix is hashed\n"                 \
    "before each message."

#define METHOD(name, flags, doc)                                                                   \
    {                                                                                              \
#name, (PyCFunction)(void (*)(void))call_##name, (flags) | METH_KEYWORDS, #name doc        \
    }
#define CALL(name, doc) METHOD(name, METH_VARARGS, doc)
#define FAST_CALL(name, doc) METHOD(name, METH_FASTCALL, doc)

static PyMethodDef calls[] = {
    FAST_CALL(many, "($module, /, messages, algorithm='sha256', *, key=..., prefix=b'',\n"
                    "     usedforsecurity=True)\n"
                    "--\n\n"
                    "Return a list with the digest of each bytes-like object in an iterable.\n\n"
                    "A generator is read in batches of up to 4,096 messages or about 64 MiB, and\n"
                    "may reuse its buffer.\n\n" KEY_DOC),
    CALL(rows, "($module, /, buffer, size, algorithm='sha256', *, key=..., prefix=b'',\n"
               "     out=None, threads=1, usedforsecurity=True)\n"
               "--\n\n"
               "Return the joined digests of a buffer's rows, which have size bytes each.\n\n"
               "If out is a buffer, they are written at its start, and it is returned. It\n"
               "must not overlap the input. threads=None uses every CPU.\n\n" KEY_DOC),
    CALL(packed, "($module, /, data, offsets, algorithm='sha256', *, key=..., prefix=b'',\n"
                 "       out=None, threads=1, usedforsecurity=True)\n"
                 "--\n\n"
                 "Return the joined digests of each data[offsets[i]:offsets[i + 1]].\n\n"
                 "offsets is a buffer of int32 or int64, as in a string column of Arrow.\n"
                 "key, prefix, out and threads are as in rows()."),
    CALL(start_column, "($module, /, algorithm, prefix, usedforsecurity, key=...)\n"
                       "--\n\n"
                       "For column(): return a Hash that holds the key and the prefix."),
    CALL(hash_column, "($module, /, start, values, binary, threads)\n"
                      "--\n\n"
                      "For column(): return the capsules of the digests' Arrow schema and array."),
    CALL(files, "($module, /, paths, algorithm='sha256', threads=None, *, key=...,\n"
                "      prefix=b'', block_size=None, salt=None, part_size=None, progress=None,\n"
                "      return_errors=False, usedforsecurity=True)\n"
                "--\n\n"
                "Return a list with the digest of each file, in order.\n\n"
                "threads is one for each CPU by default. The first file that cannot be read\n"
                "raises OSError. With return_errors, each error takes its file's place in the\n"
                "list. progress is called with the bytes done and the total, about 20 times a\n"
                "second. block_size, salt and part_size are as in new(), but the default size\n"
                "of a part doubles for a file that would have more than 10,000.\n\n" KEY_DOC),
    FAST_CALL(new, "($module, /, name, data=b'', *, key=..., block_size=None, salt=None,\n"
                   "    part_size=None, usedforsecurity=True)\n"
                   "--\n\n"
                   "Return a Hash, as hashlib.new() does, for any name in aeshash.algorithms.\n\n"
                   "With a key, it computes HMAC. Only fs-verity takes block_size, a power of two\n"
                   "from 1,024 to 65,536 (4,096 by default), and salt, of up to 32 bytes. S3's\n"
                   "algorithms take part_size, from 1,024 bytes to 5 GiB (8 MiB by default)."),
    CALL(restore, "($module, /, name, state, *, usedforsecurity=True)\n"
                  "--\n\n"
                  "Return a Hash that goes on from Hash.save(), with the parameters that it had."),
    {0},
};

static PyObject *list_standings(void)
{
    PyObject *standings = PyDict_New();
    const char *name = NULL;
    aeshash_standing standing = AESHASH_BROKEN;
    for (size_t i = 0; standings != NULL && aeshash_list(i, &name, &standing) == AESHASH_OK; i++) {
        PyObject *key = python_name(name);
        PyObject *value =
            key == NULL ? NULL : PyUnicode_FromString(aeshash_standing_name(standing));
        if (value == NULL || PyDict_SetItem(standings, key, value) < 0) {
            Py_CLEAR(standings);
        }
        Py_XDECREF(key);
        Py_XDECREF(value);
    }
    return standings;
}

static int fill_module(PyObject *module)
{
    module_state *state = PyModule_GetState(module);
    state->found = PyDict_New();
    state->hash_type = state->found == NULL ? NULL : make_hash_type(module);
    if (PyModule_AddObjectRef(module, "Hash", state->hash_type) < 0) {
        return -1;
    }
    state->warning = PyErr_NewExceptionWithDoc(
        "aeshash.InsecureAlgorithmWarning",
        "An algorithm that is not fit to protect data was used without usedforsecurity=False.",
        PyExc_UserWarning, NULL);
    if (PyModule_AddObjectRef(module, "InsecureAlgorithmWarning", state->warning) < 0) {
        return -1;
    }
    PyObject *standings = list_standings();
    int result = PyModule_AddObjectRef(module, "standings", standings);
    Py_XDECREF(standings);
    return result < 0 ? -1 : PyModule_AddStringConstant(module, "version", aeshash_version());
}

/* Py_VISIT needs these parameters' names. */
static int traverse_module(PyObject *module, visitproc visit, void *arg)
{
    module_state *state = PyModule_GetState(module);
    Py_VISIT(state->hash_type);
    Py_VISIT(state->warning);
    Py_VISIT(state->found);
    return 0;
}

static int clear_module(PyObject *module)
{
    module_state *state = PyModule_GetState(module);
    Py_CLEAR(state->hash_type);
    Py_CLEAR(state->warning);
    Py_CLEAR(state->found);
    return 0;
}

static void free_module(void *module)
{
    clear_module(module);
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef_Slot slots[] = {
        FUNCTION_SLOT(Py_mod_exec, fill_module),
#ifdef Py_GIL_DISABLED
        {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
        {0},
    };
    static PyModuleDef definition = {
        .m_base = PyModuleDef_HEAD_INIT,
        .m_name = "aeshash._native",
        .m_size = sizeof(module_state),
        .m_methods = calls,
        .m_slots = slots,
        .m_traverse = traverse_module,
        .m_clear = clear_module,
        .m_free = free_module,
    };
    return PyModuleDef_Init(&definition);
}
