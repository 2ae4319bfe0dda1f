#include <errno.h>
#include <getopt.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "config.h"

static const char usage[] =
    "Usage: aeshash-config [SETTING...] -o OUTPUT [FILE]\n"
    "       aeshash-config [SETTING...] [--append] [FILE]\n"
    "       aeshash-config --remove [FILE]\n"
    "       aeshash-config --check [FILE]\n"
    "Adds aeshash to the OpenSSL configuration in FILE. That is by default OUTPUT, if it has any\n"
    "text, and otherwise the file that OpenSSL reads. With no action, prints a configuration that\n"
    "includes FILE.\n"
    "\n"
    "Actions:\n"
    "  -o, --output=OUTPUT  check the result, and write it. If OUTPUT is FILE, add lines at its\n"
    "                       end, in place of any from an earlier run. Otherwise it includes FILE\n"
    "  --append             print only the added lines, for the end of FILE\n"
    "  --remove             take the added lines out of FILE\n"
    "  --check              load FILE, say who computes what, and name any mistake\n"
    "  --help, --version\n"
    "\n"
    "Settings:\n"
    "  --accelerate         have aeshash compute PBKDF2, HMAC, HKDF, TLS 1.3's keys and SHA-2\n"
    "                       wherever it is faster than OpenSSL\n"
    "  --accelerate=pbkdf2  only PBKDF2\n"
    "  --sha2               have aeshash compute SHA-256 and SHA-512, faster or not\n"
    "  --sha2=all           and SHA-224, SHA-384, SHA-512/224 and SHA-512/256\n"
    "  --legacy-names       let programs that call EVP_get_digestbyname find the new digests\n";

struct options {
    bool append;
    bool check;
    bool remove;
    struct wishes wishes;
    const char *output;
    const char *file;
};

static _Noreturn void refuse(const char *mistake)
{
    note("%s; see --help", mistake);
    exit(EXIT_USAGE);
}

/* The value of a setting's option, which is yes unless it is `other`. */
static const char *yes_or(const char *other, const char *mistake)
{
    if (optarg && !equal(optarg, other) && !equal(optarg, "yes")) {
        refuse(mistake);
    }
    return optarg ? optarg : "yes";
}

static void require_one_action(const struct options *options)
{
    bool has_setting = false;

    for (int i = 0; i < OPTION_COUNT; i++) {
        has_setting |= options->wishes.values[i] != NULL;
    }
    if (options->check && (has_setting || options->append || options->remove || options->output)) {
        refuse("--check takes no other option");
    }
    if (options->remove && (has_setting || options->append)) {
        refuse("--remove takes away every setting, and takes none");
    }
    if (options->remove && options->output && options->file &&
        !equal(options->output, options->file) && !is_same_file(options->output, options->file)) {
        refuse("--remove changes its file in place, and writes no other");
    }
    if (options->append && options->output) {
        refuse("--append only prints; -o alone adds the lines to a file");
    }
}

static struct options parse_options(int count, char *arguments[])
{
    static const struct option known[] = {
        {"accelerate", optional_argument, NULL, 'x'},
        {"append", no_argument, NULL, 'a'},
        {"check", no_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {"legacy-names", no_argument, NULL, 'l'},
        {"output", required_argument, NULL, 'o'},
        {"remove", no_argument, NULL, 'r'},
        {"sha2", optional_argument, NULL, 's'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    struct options options = {0};
    const char **values = options.wishes.values;

    for (int option = 0; (option = getopt_long(count, arguments, "ho:", known, NULL)) != -1;) {
        switch (option) {
        case 'a':
            options.append = true;
            break;
        case 'c':
            options.check = true;
            break;
        case 'o':
            options.output = optarg;
            break;
        case 'r':
            options.remove = true;
            break;
        case 'x':
            values[OPTION_ACCELERATE] =
                yes_or("pbkdf2", "--accelerate takes the value pbkdf2, or none");
            break;
        case 's':
            values[OPTION_SHA2] = yes_or("all", "--sha2 takes the value all, or none");
            break;
        case 'l':
            values[OPTION_LEGACY_NAMES] = "yes";
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        case 'v':
            puts("aeshash-config " AESHASH_VERSION);
            exit(EXIT_SUCCESS);
        default:
            refuse("bad option");
        }
    }
    if (count - optind > 1) {
        refuse("give at most one file");
    }
    options.file = arguments[optind];
    require_one_action(&options);
    return options;
}

/* An output that has text is its own input, so that -o alone never discards a file's lines. */
static const char *input_of(const struct options *options, const char *usual)
{
    struct stat output;

    if (options->file) {
        return options->file;
    }
    if (options->output &&
        (options->remove || (stat(options->output, &output) == 0 && output.st_size > 0))) {
        return options->output;
    }
    return usual;
}

static bool check_file(const char *path)
{
    struct host_file file = read_host_file(path);
    const bool good = check_configuration(&file);

    free_host_file(&file);
    return good;
}

int main(int count, char *arguments[])
{
    const struct options options = parse_options(count, arguments);
    bool good = true;

    /* Otherwise OpenSSL would apply its usual file to this process, whatever FILE is. */
    if (!OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL)) {
        die("OpenSSL does not start");
    }
    char *usual = allocated(CONF_get1_default_config_file());
    const char *path = input_of(&options, usual);

    if (options.check) {
        good = check_file(path);
    } else if (options.remove) {
        good = remove_block(path);
    } else if (options.output) {
        write_configuration(options.output, path, &options.wishes);
    } else if (options.append) {
        print_block(path, &options.wishes);
    } else {
        print_wrapper(path, &options.wishes);
    }
    OPENSSL_free(usual);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        die("cannot write: %s", strerror(errno));
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
