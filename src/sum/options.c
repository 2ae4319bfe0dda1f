#include "sum/options.h"

#include <getopt.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#define SEE_HELP "; see '" PROGRAM " --help'"

static const char usage[] =
    "Usage: " PROGRAM " [OPTION]... [FILE]...\n"
    "  or:  " PROGRAM " --check [OPTION]... [LIST]...\n"
    "  or:  " PROGRAM " --audit LIST | --update LIST [OPTION]... [FOLDER]...\n"
    "Print or check digests of files, as sha256sum does. No FILE, or -, is standard input.\n"
    "\n"
    "  -a, --algorithm NAME     the algorithm (default: sha256)\n"
    "      --list               show every algorithm, with its standing and back end\n"
    "      --salt HEX           for fs-verity: up to 32 bytes\n"
    "      --block-size N       for fs-verity: a power of two, 1024 to 65536 (default: 4096)\n"
    "      --part-size N        for S3: bytes, or with K, M or G; 1K to 5G (default: 8M)\n"
    "  -C, --directory DIR      names of files, but not of lists, are relative to DIR\n"
    "      --files0-from FILE   take the operands from FILE, as find -print0 writes them\n"
    "  -z, --zero               a list's lines end in a zero byte, and escape no name\n"
    "  -j, --threads N          how many to use (default: one for each CPU)\n"
    "      --sequential         read one file at a time, front to back\n"
    "      --no-progress        do not show files, bytes and speed on a terminal\n"
    "      --help, --version\n"
    "\n"
    "Writing a list:\n"
    "  -o, --output LIST        write it to LIST, if every file was read and no digest is lost\n"
    "      --force              even if lines of LIST change or go; or update it in any tree\n"
    "      --tag                name the algorithm in each line (default, but for SHA-2, Dropbox)\n"
    "      --untagged           do not\n"
    "  -b, --binary             put a star before each name\n"
    "  -t, --text               put a space there (default)\n"
    "\n"
    "Trees:\n"
    "  -r, --recursive          list the regular files beneath each folder, in byte order\n"
    "      --audit LIST         name the changed, missing, new and moved files\n"
    "      --update LIST        add to LIST the files that it lacks\n"
    "      --accept PATH        with --update, rename, rewrite or drop lines at or beneath PATH\n"
    "      --dry-run            with --update, say what would be done, and write nothing\n"
    "      --only PATH          audit, update or check only what is at or beneath PATH\n"
    "      --exclude PATTERN    leave out what matches, much as tar does\n"
    "      --exclude-from FILE  likewise for each line of FILE\n"
    "  -x, --one-file-system    leave out other file systems\n"
    "  -L, --dereference        follow links\n"
    "\n"
    "Checking and reporting:\n"
    "  -c, --check              check the files that each LIST names\n"
    "      --expect DIGEST      check one FILE against DIGEST, in hexadecimal or base64\n"
    "      --ignore-missing     pass over files that do not exist\n"
    "      --json               print the verdicts and the totals as lines of JSON\n"
    "      --quiet              print only what is wrong\n"
    "      --status             print no verdicts; the exit status tells\n"
    "      --strict             fail even for a line of MD5, or of PGP's armour\n"
    "      --no-strict          do not fail for a line that cannot be read\n"
    "  -w, --warn               name each improperly formatted line\n";

enum {
    TREES = ACTION_WRITE | ACTION_AUDIT | ACTION_UPDATE,
    LISTS = ACTION_CHECK | ACTION_AUDIT | ACTION_UPDATE,
    CHECKS = ACTION_CHECK | ACTION_EXPECT | ACTION_AUDIT,
    HASHING = TREES | CHECKS,
};

/* If the last of two values won, something that the user gave would be dropped in silence. */
enum takes { NOTHING, ONE_VALUE, SAME_VALUE, LAST_VALUE, VALUES };

/* What else an option needs in order to have any effect. Or that it chooses its one action. */
enum needs { ALONE, CHOOSES, RECURSION, OUTPUT, TARGET, FSVERITY, S3 };

/* What an option takes, and the member of struct options that receives it, which must fit. */
#define AT(name, type) _Generic(((struct options *)0)->name, type : offsetof(struct options, name))
#define FLAG(name) NOTHING, AT(name, int)
#define TEXT(takes, name) takes, AT(name, const char *)
#define TEXTS(name) VALUES, AT(name, text_array)

static const struct known {
    const char *name;
    char letter;
    enum takes takes;
    size_t offset;
    int actions; /* those that heed it */
    enum needs needs;
} known_options[] = {
    {"accept", 0, TEXTS(accept), ACTION_UPDATE, ALONE},
    {"algorithm", 'a', TEXT(SAME_VALUE, typed.algorithm), HASHING, ALONE},
    {"audit", 0, TEXT(ONE_VALUE, subject), ACTION_AUDIT, CHOOSES},
    {"binary", 'b', FLAG(typed.binary), TREES, OUTPUT},
    {"block-size", 0, TEXT(SAME_VALUE, typed.block_size), HASHING, FSVERITY},
    {"check", 'c', FLAG(typed.action), ACTION_CHECK, CHOOSES},
    {"dereference", 'L', FLAG(dereference), TREES, RECURSION},
    {"directory", 'C', TEXT(ONE_VALUE, directory), HASHING, ALONE},
    {"dry-run", 0, FLAG(dry_run), ACTION_UPDATE, ALONE},
    {"exclude", 0, TEXTS(patterns), TREES, ALONE},
    {"exclude-from", 0, TEXTS(pattern_files), TREES, ALONE},
    {"expect", 0, TEXT(ONE_VALUE, subject), ACTION_EXPECT, CHOOSES},
    {"files0-from", 0, TEXT(ONE_VALUE, names_file), TREES | ACTION_CHECK, ALONE},
    {"force", 0, FLAG(force), TREES, TARGET},
    {"help", 0, FLAG(typed.action), ACTION_HELP, CHOOSES},
    {"ignore-missing", 0, FLAG(ignore_missing), ACTION_CHECK, ALONE},
    {"json", 0, FLAG(json), CHECKS | ACTION_UPDATE, ALONE},
    {"list", 0, FLAG(typed.action), ACTION_LIST, CHOOSES},
    {"no-progress", 0, FLAG(typed.no_progress), HASHING, ALONE},
    {"no-strict", 0, FLAG(typed.no_strict), ACTION_CHECK, ALONE},
    {"one-file-system", 'x', FLAG(one_file_system), TREES, RECURSION},
    {"only", 0, TEXTS(only), LISTS, ALONE},
    {"output", 'o', TEXT(ONE_VALUE, output), TREES, ALONE},
    {"part-size", 0, TEXTS(typed.part_sizes), HASHING, S3},
    {"quiet", 0, FLAG(typed.quiet), CHECKS | ACTION_UPDATE, ALONE},
    {"recursive", 'r', FLAG(recursive), TREES, ALONE},
    {"salt", 0, TEXT(SAME_VALUE, typed.salt), HASHING, FSVERITY},
    {"sequential", 0, FLAG(sequential), HASHING, ALONE},
    {"status", 0, FLAG(typed.status), CHECKS, ALONE},
    {"strict", 0, FLAG(typed.strict), CHECKS, ALONE},
    {"tag", 0, FLAG(typed.tag), TREES, OUTPUT},
    {"text", 't', FLAG(typed.text), TREES, OUTPUT},
    {"threads", 'j', TEXT(LAST_VALUE, typed.threads), HASHING, ALONE},
    {"untagged", 0, FLAG(typed.untagged), TREES, OUTPUT},
    {"update", 0, TEXT(ONE_VALUE, subject), ACTION_UPDATE, CHOOSES},
    {"version", 0, FLAG(typed.action), ACTION_VERSION, CHOOSES},
    {"warn", 'w', FLAG(typed.warn), CHECKS, ALONE},
    {"zero", 'z', FLAG(typed.zero), TREES | ACTION_CHECK, ALONE},
};

enum { OPTION_COUNT = sizeof known_options / sizeof *known_options };

/* ---- Values ---- */

/* 0 unless the text is a number from 1 to `largest`. */
static unsigned long parse_count(const char *text, unsigned long largest)
{
    const unsigned long count = strtoul(text, NULL, 10);

    return text[strspn(text, "0123456789")] == '\0' && count <= largest ? count : 0;
}

/* A link named after one of coreutils' commands must not print the digests of another algorithm. */
static const aeshash_algorithm *algorithm_of_command(const char *name)
{
    char algorithm[] = "sha000";

    if (is_among(" md5sum sha1sum b2sum ", name, strlen(name))) {
        die(name, "that algorithm is not offered, so " PROGRAM " cannot go by this name");
    }
    return is_among(" sha224sum sha256sum sha384sum sha512sum ", name, strlen(name))
               ? find_algorithm(memcpy(algorithm, name, strlen(algorithm)))
               : NULL;
}

static void parse_values(struct options *options, const struct typed *typed)
{
    const char *algorithm = typed->algorithm, *threads = typed->threads;
    const char *block = typed->block_size, *salt = typed->salt;
    const text_array part_sizes = typed->part_sizes;

    if (algorithm && !(options->algorithm = find_algorithm(algorithm))) {
        die(algorithm, "no such algorithm; see '" PROGRAM " --list'");
    }
    if (threads && !(options->threads = (int)parse_count(threads, FILES_MAX_THREADS))) {
        die(threads, "--threads takes a number from 1 to %d", FILES_MAX_THREADS);
    }
    options->has_fsverity_parameters = block || salt;
    options->block_size =
        block ? parse_count(block, AESHASH_FSVERITY_MAX_BLOCK) : AESHASH_FSVERITY_DEFAULT_BLOCK;
    if (options->block_size < AESHASH_FSVERITY_MIN_BLOCK ||
        options->block_size & (options->block_size - 1)) {
        die(block, "--block-size takes a power of two from %d to %d", AESHASH_FSVERITY_MIN_BLOCK,
            AESHASH_FSVERITY_MAX_BLOCK);
    }
    options->salt_size = salt ? strlen(salt) / 2 : 0;
    if (salt && (options->salt_size > sizeof options->salt || salt[2 * options->salt_size] ||
                 salt[strspn(salt, HEX_DIGITS)])) {
        die(salt, "--salt takes up to %zu bytes, as two hexadecimal digits each",
            sizeof options->salt);
    }
    decode_hex(options->salt, options->salt_size, salt);
    for (size_t i = 0; i < part_sizes.count; i++) {
        const uint64_t size = parse_part_size(part_sizes.items[i]);

        if (size == 0) {
            die(part_sizes.items[i], "--part-size takes from 1K to 5G, in bytes or with K, M or G");
        }
        options->part_size = i == 0 ? size : options->part_size;
        if (size != options->part_size && options->action == ACTION_WRITE) {
            die(NULL, "--part-size can be given only once to write a list");
        }
        PUSH(options->part_sizes, size);
    }
}

/* Of options that exclude each other, the last one holds, as in sha256sum. */
static void parse_choices(struct options *options, const struct typed *typed)
{
    const int binary = typed->binary, text = typed->text, quiet = typed->quiet, warn = typed->warn;
    const bool is_tagged = typed->tag > typed->untagged;
    const bool is_lenient =
        typed->no_strict || (options->parser.only_given && options->action == ACTION_CHECK);

    /* No tagged line has a star or its space, so those overrule a list's own style. */
    const bool is_marked = typed->untagged || ((binary || text) && options->action != ACTION_WRITE);
    options->style.form = is_tagged ? FORM_TAGGED : is_marked ? FORM_MARKED : FORM_NONE;
    options->style.binary = binary > text;
    if (is_tagged && text > typed->tag && text > binary) {
        die(NULL, "--tag cannot be used with --text" SEE_HELP);
    }
    options->strictness = is_lenient ? FAIL_NO_LINE : FAIL_JUNK;
    options->strictness = typed->strict > typed->no_strict ? FAIL_IMPROPER : options->strictness;
    options->verbosity = warn > quiet ? SHOW_JUNK : quiet ? SHOW_FAILURES : SHOW_FILES;
    if (typed->status > warn && typed->status > quiet) {
        options->verbosity = SHOW_NOTHING;
    }
    if (options->output && descriptor_behind(options->output) == STDOUT_FILENO) {
        options->output = "-";
    }
    options->recursive = options->recursive || options->action & TREES & LISTS;
    options->progress = !typed->no_progress && options->verbosity > SHOW_NOTHING;
    options->parser.zero = options->style.zero = typed->zero;
    options->parser.given = options->algorithm;
    options->parser.is_picky = options->strictness != FAIL_JUNK;
}

/* ---- Refusals ---- */

/* `chosen` is the name of the option that chose the action, or NULL. */
static void refuse_if_idle(const struct options *options, const struct known *option,
                           const char *chosen)
{
    const enum action action = options->action;
    const char *const lacking[] = {
        [RECURSION] = options->recursive ? NULL : "--recursive",
        [OUTPUT] = action != ACTION_AUDIT || options->output ? NULL : "--output",
        [TARGET] = action == ACTION_UPDATE || writes_to_file(options) ? NULL : "--output",
        [FSVERITY] = action & LISTS || aeshash_is_fsverity(options->algorithm)
                         ? NULL
                         : "--algorithm fsverity-sha256 or fsverity-sha512",
        [S3] = chosen || is_s3(options->algorithm) ? NULL : "--algorithm s3-sha256 or s3-sha512",
    };
    const char *needed = option->actions & action           ? lacking[option->needs]
                         : option->actions == ACTION_UPDATE ? "--update"
                         : chosen                           ? NULL
                         : option->actions & ACTION_AUDIT   ? "--check or --audit"
                                                            : "--check";

    if (needed) {
        die(NULL, "--%s needs %s" SEE_HELP, option->name, needed);
    }
    if (!(option->actions & action)) {
        die(NULL, "--%s cannot be used with --%s" SEE_HELP, option->name, chosen);
    }
}

static void refuse_operands(const struct options *options)
{
    const char *first = options->operands[0];

    if (first && (options->names_file || options->action == ACTION_LIST)) {
        die(first, "no file can be named beside --%s",
            options->names_file ? "files0-from" : "list");
    }
    if (first && options->action == ACTION_EXPECT && options->operands[1]) {
        die(options->operands[1], "--expect checks only one file");
    }

    /* Standard input would be read in place of what the user meant. */
    if (!first && !options->names_file && !(options->action & LISTS) &&
        options->recursive == !options->directory) {
        die(NULL, "%s" SEE_HELP,
            options->recursive                ? "--recursive needs a folder, or --directory"
            : options->action == ACTION_WRITE ? "--directory needs --recursive, or a file"
                                              : "--directory needs a file");
    }
}

/* ---- The command line ---- */

static int key_of(const struct known *option)
{
    return option->letter ? option->letter : UCHAR_MAX + 1 + (int)(option - known_options);
}

/* NULL at the end. getopt's own messages would print the argument unquoted. */
static const struct known *next_option(int argc, char **argv, const struct option *long_options)
{
    const int key = getopt_long(argc, argv, ":a:bC:cj:Lo:rtwxz", long_options, NULL);
    const bool is_wrong = key == '?' || key == ':';

    for (const struct known *each = known_options; each < known_options + OPTION_COUNT; each++) {
        if (is_wrong && key_of(each) == optopt) {
            die(NULL, "--%s %s value" SEE_HELP, each->name, key == ':' ? "needs a" : "takes no");
        }
        if (key_of(each) == key) {
            return each;
        }
    }
    if (is_wrong) {
        die(optopt ? (char[]){'-', (char)optopt, '\0'} : argv[optind - 1],
            "unknown or ambiguous option" SEE_HELP);
    }
    return NULL;
}

/* Returns the name of the option that chose the action, or NULL. --help and --version end it. */
static const char *read_options(struct options *options, bool *is_given, int argc, char **argv)
{
    struct option long_options[OPTION_COUNT + 1] = {0};
    const struct known *option;
    const char *chosen = NULL;
    int count = 0;

    for (size_t i = 0; i < OPTION_COUNT; i++) {
        option = &known_options[i];
        long_options[i] = (struct option){option->name, !!option->takes, NULL, key_of(option)};
    }
    while (options->action < ACTION_HELP && (option = next_option(argc, argv, long_options))) {
        void *member = (char *)options + option->offset;

        if (option->takes == NOTHING) {
            *(int *)member = ++count;
        } else if (option->takes == VALUES) {
            PUSH(*(text_array *)member, optarg);
        } else if (!is_given[option - known_options] || option->takes == LAST_VALUE) {
            *(const char **)member = optarg;
        } else if (option->takes == ONE_VALUE || strcasecmp(*(const char **)member, optarg) != 0) {
            die(NULL, "--%s can be given only once", option->name);
        }
        is_given[option - known_options] = true;
        if (option->needs == CHOOSES && (!chosen || option->actions >= ACTION_HELP)) {
            options->action = option->actions;
            chosen = option->name;
        }
    }
    return chosen;
}

void options_parse(struct options *options, int argc, char **argv)
{
    const aeshash_algorithm *of_command = algorithm_of_command(last_component(argc ? *argv : ""));
    bool is_given[OPTION_COUNT] = {0};

    *options = (struct options){.action = ACTION_WRITE, .algorithm = of_command};
    options->parser.only_given = of_command != NULL;

    const char *chosen = read_options(options, is_given, argc, argv);
    options->operands = argv + optind;
    if (options->action >= ACTION_HELP) {
        print_text(options->action == ACTION_HELP ? usage : PROGRAM " " AESHASH_VERSION "\n");
        console_exit(EXIT_SUCCESS);
    }
    parse_values(options, &options->typed);
    parse_choices(options, &options->typed);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (is_given[i]) {
            refuse_if_idle(options, &known_options[i], chosen);
        }
    }
    if (options->json && options->verbosity == SHOW_NOTHING) {
        die(NULL, "--json cannot be used with --status" SEE_HELP);
    }
    if (chosen && options->output && !writes_to_file(options)) {
        die(NULL, "--output needs a file with --%s", chosen);
    }
    refuse_operands(options);
    if (chosen && of_command && options->algorithm != of_command) {
        die(argv[0], "under this name, only %s is checked; run " PROGRAM " by its own name",
            tag_of(of_command));
    }
    if (options->action == ACTION_LIST) {
        list_algorithms();
        console_exit(EXIT_SUCCESS);
    }
}
