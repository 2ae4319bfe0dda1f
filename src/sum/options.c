#include "sum/options.h"

#include <getopt.h>
#include <limits.h>

#include "files/files.h"
#include "sum/exclude.h"

#define SEE_HELP "; see '" PROGRAM " --help'"

const char version[] = PROGRAM " " AESHASH_VERSION "\n";

const char usage[] =
    "Usage: " PROGRAM " [OPTION]... [FILE]...\n"
    "  or:  " PROGRAM " --check [OPTION]... [LIST]...\n"
    "  or:  " PROGRAM " --audit LIST | --update LIST [OPTION]... [FOLDER]...\n"
    "Print or check digests of files, as sha256sum does. No FILE, or -, is standard input.\n"
    "\n"
    "  -a, --algorithm NAME     the algorithm (default: sha256)\n"
    "      --list               show every algorithm, with its standing and back end\n"
    "      --salt HEX           for fs-verity: up to 32 bytes\n"
    "      --block-size N       for fs-verity: a power of two, 1024 to 65536 (default: 4096)\n"
    "  -C, --directory DIR      names of files, but not of lists, are relative to DIR\n"
    "      --files0-from FILE   take the operands from FILE, as find -print0 writes them\n"
    "  -z, --zero               a list's lines end in a zero byte, and escape no name\n"
    "  -j, --threads N          how many to use (default: one for each CPU)\n"
    "      --sequential         read one file at a time, front to back\n"
    "      --no-progress        do not show files, bytes and speed on a terminal\n"
    "      --help, --version\n"
    "\n"
    "Writing a list:\n"
    "  -o, --output LIST        write it to LIST, atomically, and only if every file was read\n"
    "      --tag                name the algorithm in each line (default, but for plain SHA-2)\n"
    "      --untagged           do not\n"
    "  -b, --binary             put a star before each name\n"
    "  -t, --text               put a space there (default)\n"
    "\n"
    "Trees:\n"
    "  -r, --recursive          list the regular files beneath each folder, in byte order\n"
    "      --audit LIST         name the changed, missing, new and moved files\n"
    "      --update LIST        add to LIST the files that it lacks\n"
    "      --exclude PATTERN    leave out what matches, as tar does\n"
    "      --exclude-from FILE  likewise for each line of FILE\n"
    "  -x, --one-file-system    leave out other file systems\n"
    "  -L, --dereference        follow links\n"
    "\n"
    "Checking:\n"
    "  -c, --check              check the files that each LIST names\n"
    "      --expect DIGEST      check one FILE against DIGEST\n"
    "      --ignore-missing     pass over files that do not exist\n"
    "      --quiet              do not print OK for each file\n"
    "      --status             print no verdicts; the exit status tells\n"
    "      --strict             fail if a line is improperly formatted\n"
    "  -w, --warn               name each such line\n";

enum {
    OPTION_AUDIT = UCHAR_MAX + 1,
    OPTION_BLOCK_SIZE,
    OPTION_EXCLUDE,
    OPTION_EXCLUDE_FROM,
    OPTION_EXPECT,
    OPTION_FILES0_FROM,
    OPTION_HELP,
    OPTION_IGNORE_MISSING,
    OPTION_LIST,
    OPTION_NO_PROGRESS,
    OPTION_QUIET,
    OPTION_SALT,
    OPTION_SEQUENTIAL,
    OPTION_STATUS,
    OPTION_STRICT,
    OPTION_TAG,
    OPTION_UNTAGGED,
    OPTION_UPDATE,
    OPTION_VERSION,
    OPTION_END
};

static const char short_options[] = ":a:bC:cj:Lo:rtwxz";

static const struct option long_options[] = {
    {"algorithm", required_argument, NULL, 'a'},
    {"audit", required_argument, NULL, OPTION_AUDIT},
    {"binary", no_argument, NULL, 'b'},
    {"block-size", required_argument, NULL, OPTION_BLOCK_SIZE},
    {"check", no_argument, NULL, 'c'},
    {"dereference", no_argument, NULL, 'L'},
    {"directory", required_argument, NULL, 'C'},
    {"exclude", required_argument, NULL, OPTION_EXCLUDE},
    {"exclude-from", required_argument, NULL, OPTION_EXCLUDE_FROM},
    {"expect", required_argument, NULL, OPTION_EXPECT},
    {"files0-from", required_argument, NULL, OPTION_FILES0_FROM},
    {"help", no_argument, NULL, OPTION_HELP},
    {"ignore-missing", no_argument, NULL, OPTION_IGNORE_MISSING},
    {"list", no_argument, NULL, OPTION_LIST},
    {"no-progress", no_argument, NULL, OPTION_NO_PROGRESS},
    {"one-file-system", no_argument, NULL, 'x'},
    {"output", required_argument, NULL, 'o'},
    {"quiet", no_argument, NULL, OPTION_QUIET},
    {"recursive", no_argument, NULL, 'r'},
    {"salt", required_argument, NULL, OPTION_SALT},
    {"sequential", no_argument, NULL, OPTION_SEQUENTIAL},
    {"status", no_argument, NULL, OPTION_STATUS},
    {"strict", no_argument, NULL, OPTION_STRICT},
    {"tag", no_argument, NULL, OPTION_TAG},
    {"text", no_argument, NULL, 't'},
    {"threads", required_argument, NULL, 'j'},
    {"untagged", no_argument, NULL, OPTION_UNTAGGED},
    {"update", required_argument, NULL, OPTION_UPDATE},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"warn", no_argument, NULL, 'w'},
    {"zero", no_argument, NULL, 'z'},

    /* Scripts may use these abbreviations, which are older than --audit and --update. */
    {"a", required_argument, NULL, 'a'},
    {"u", no_argument, NULL, OPTION_UNTAGGED},
    {NULL, 0, NULL, 0},
};

/* The option that asks for each action. */
static const int action_options[] = {
    [ACTION_CHECK] = 'c',
    [ACTION_EXPECT] = OPTION_EXPECT,
    [ACTION_AUDIT] = OPTION_AUDIT,
    [ACTION_UPDATE] = OPTION_UPDATE,
    [ACTION_LIST] = OPTION_LIST,
    [ACTION_HELP] = OPTION_HELP,
    [ACTION_VERSION] = OPTION_VERSION,
};

/* What matters only until all options have been seen. */
struct seen {
    bool given[OPTION_END];
    bool text_after_tag;
};

/* NULL if there is no such option. */
static const char *long_name(int option)
{
    const struct option *known = long_options;

    while (known->name && known->val != option) {
        known++;
    }
    return known->name;
}

/* getopt's own messages would print the argument unquoted. */
static _Noreturn void refuse_option(int option, const char *last_argument)
{
    const char letter[] = {'-', (char)optopt, '\0'};

    if (long_name(optopt)) {
        die(NULL, "--%s %s value" SEE_HELP, long_name(optopt),
            option == ':' ? "needs a" : "takes no");
    }
    die(optopt ? letter : last_argument, "unknown or ambiguous option" SEE_HELP);
}

/* 0 unless the text is a number from 1 to `largest`. */
static unsigned long parse_count(const char *text, unsigned long largest)
{
    const unsigned long count = strtoul(text, NULL, 10);

    return text[strspn(text, "0123456789")] == '\0' && count <= largest ? count : 0;
}

static const aeshash_algorithm *parse_algorithm(const char *text)
{
    const aeshash_algorithm *algorithm = find_algorithm(text);

    if (!algorithm) {
        die(text, "no such digest; see '" PROGRAM " --list'");
    }
    return algorithm;
}

/* A link named after one of coreutils' commands must not print the digests of another algorithm. */
static const aeshash_algorithm *algorithm_of_command(const char *path)
{
    static const char *const commands[][2] = {
        {"sha224sum", "sha224"}, {"sha256sum", "sha256"}, {"sha384sum", "sha384"},
        {"sha512sum", "sha512"}, {"md5sum", NULL},        {"sha1sum", NULL},
        {"b2sum", NULL},
    };
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;

    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(name, commands[i][0]) == 0) {
            if (!commands[i][1]) {
                die(name, "that algorithm is not offered, so " PROGRAM " cannot go by this name");
            }
            return find_algorithm(commands[i][1]);
        }
    }
    return NULL;
}

static int parse_threads(const char *text)
{
    const int threads = (int)parse_count(text, FILES_MAX_THREADS);

    if (threads == 0) {
        die(text, "--threads takes a number from 1 to %d", FILES_MAX_THREADS);
    }
    return threads;
}

static size_t parse_block_size(const char *text)
{
    const unsigned long size = parse_count(text, AESHASH_FSVERITY_MAX_BLOCK);

    if (size < AESHASH_FSVERITY_MIN_BLOCK || (size & (size - 1)) != 0) {
        die(text, "--block-size takes a power of two from %d to %d", AESHASH_FSVERITY_MIN_BLOCK,
            AESHASH_FSVERITY_MAX_BLOCK);
    }
    return size;
}

static size_t parse_salt(uint8_t *salt, const char *text)
{
    const size_t size = strlen(text) / 2;

    if (size > AESHASH_FSVERITY_MAX_SALT || !parse_hex(salt, size, text)) {
        die(text, "--salt takes up to %d bytes, as two hexadecimal digits each",
            AESHASH_FSVERITY_MAX_SALT);
    }
    return size;
}

/* If the last one won, a list or a digest that the user gave would go unchecked. */
static void set_once(const char **setting, int option)
{
    if (*setting) {
        die(NULL, "--%s can be given only once", long_name(option));
    }
    *setting = optarg;
}

static _Noreturn void refuse_pair(int option, int other)
{
    die(NULL, "--%s cannot be used with --%s" SEE_HELP, long_name(option), long_name(other));
}

static bool apply_action(struct options *options, int option)
{
    for (enum action action = ACTION_CHECK; action <= ACTION_VERSION; action++) {
        if (action_options[action] == option) {
            if (action < ACTION_LIST && options->action != ACTION_WRITE &&
                options->action != action) {
                refuse_pair(option, action_options[options->action]);
            }
            if (action != ACTION_CHECK && action < ACTION_LIST) {
                set_once(&options->subject, option);
            }
            options->action = action;
            return true;
        }
    }
    return false;
}

static bool apply_value(struct options *options, int option)
{
    switch (option) {
    case 'a':
        options->algorithm = parse_algorithm(optarg);
        return true;
    case 'C':
        set_once(&options->directory, option);
        return true;
    case 'j':
        options->threads = parse_threads(optarg);
        return true;
    case 'o':
        set_once(&options->output, option);
        return true;
    case OPTION_BLOCK_SIZE:
        options->block_size = parse_block_size(optarg);
        return true;
    case OPTION_EXCLUDE:
        exclude(optarg);
        return true;
    case OPTION_EXCLUDE_FROM:
        exclude_from(optarg);
        return true;
    case OPTION_FILES0_FROM:
        options->names_file = optarg;
        return true;
    case OPTION_SALT:
        options->salt_size = parse_salt(options->salt, optarg);
        return true;
    default:
        return false;
    }
}

/* Within each group of these, the last one holds. */
static void apply_choice(struct options *options, struct seen *seen, int option)
{
    switch (option) {
    case 'b':
    case 't':
        options->style.binary = option == 'b';
        seen->text_after_tag = option == 't';
        break;
    case OPTION_TAG:
    case OPTION_UNTAGGED:
        options->style.form = option == OPTION_TAG ? FORM_TAGGED : FORM_MARKED;
        seen->text_after_tag = false;
        break;
    case OPTION_STATUS:
    case OPTION_QUIET:
    case 'w':
        options->verbosity = option == OPTION_STATUS  ? SHOW_NOTHING
                             : option == OPTION_QUIET ? SHOW_FAILURES
                                                      : SHOW_JUNK;
        break;
    default:
        break;
    }
}

static void apply_flags(struct options *options, const bool *given)
{
    options->recursive =
        given['r'] || options->action == ACTION_AUDIT || options->action == ACTION_UPDATE;
    options->one_file_system = given['x'];
    options->dereference = given['L'];
    options->style.zero = given['z'];
    options->sequential = given[OPTION_SEQUENTIAL];
    options->progress = !given[OPTION_NO_PROGRESS] && options->verbosity > SHOW_NOTHING;
    options->ignore_missing = given[OPTION_IGNORE_MISSING];
    options->strict = given[OPTION_STRICT];
}

static bool suits(int option, enum action action)
{
    switch (option) {
    case 'b':
    case 'L':
    case 'o':
    case 'r':
    case 't':
    case 'x':
    case OPTION_EXCLUDE:
    case OPTION_EXCLUDE_FROM:
    case OPTION_TAG:
    case OPTION_UNTAGGED:
        return action != ACTION_CHECK && action != ACTION_EXPECT;
    case 'w':
    case OPTION_QUIET:
    case OPTION_STATUS:
    case OPTION_STRICT:
        return action != ACTION_WRITE && action != ACTION_UPDATE;
    case OPTION_IGNORE_MISSING:
        return action == ACTION_CHECK;
    case 'z':
    case OPTION_FILES0_FROM:
        return action != ACTION_EXPECT;
    default:
        return true;
    }
}

static void refuse_unsuited(const struct options *options, int option)
{
    if (!suits(option, options->action)) {
        if (options->action == ACTION_WRITE) {
            die(NULL, "--%s needs --check" SEE_HELP, long_name(option));
        }
        refuse_pair(option, action_options[options->action]);
    }
    if ((option == 'L' || option == 'x') && !options->recursive) {
        die(NULL, "--%s needs --recursive" SEE_HELP, long_name(option));
    }

    /* A list's lines may name fs-verity themselves. */
    const bool has_list = options->action != ACTION_WRITE && options->action != ACTION_EXPECT;
    if ((option == OPTION_SALT || option == OPTION_BLOCK_SIZE) && !has_list &&
        !aeshash_is_fsverity(options->algorithm)) {
        die(NULL, "--%s needs --algorithm fsverity-sha256 or fsverity-sha512", long_name(option));
    }
}

static void refuse_conflicts(const struct options *options, const struct seen *seen)
{
    for (const struct option *known = long_options; known->name; known++) {
        if (seen->given[known->val]) {
            refuse_unsuited(options, known->val);
        }
    }
    if (options->style.form == FORM_TAGGED && seen->text_after_tag) {
        refuse_pair(OPTION_TAG, 't');
    }
    if (options->names_file && options->operands[0]) {
        die(options->operands[0], "no file can be named beside --files0-from");
    }
    if (options->action != ACTION_WRITE && options->output && strcmp(options->output, "-") == 0) {
        die(NULL, "--output needs a file with --%s", long_name(action_options[options->action]));
    }
    if (options->action == ACTION_EXPECT && options->operands[0] && options->operands[1]) {
        die(options->operands[1], "--expect checks only one file");
    }
}

void options_parse(struct options *options, int argc, char **argv)
{
    struct seen seen = {0};

    *options = (struct options){
        .algorithm = argc > 0 ? algorithm_of_command(argv[0]) : NULL,
        .block_size = AESHASH_FSVERITY_DEFAULT_BLOCK,
        .verbosity = SHOW_FILES,
    };
    for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) >= 0;) {
        if (!long_name(option)) {
            refuse_option(option, argv[optind - 1]);
        }
        if (!apply_action(options, option) && !apply_value(options, option)) {
            apply_choice(options, &seen, option);
        }
        if (options->action >= ACTION_LIST) {
            return;
        }
        seen.given[option] = true;
    }
    options->operands = argv + optind;
    apply_flags(options, seen.given);
    refuse_conflicts(options, &seen);
}
