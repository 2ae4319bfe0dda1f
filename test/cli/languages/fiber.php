<?php
// Prints a PBKDF2 key for each name, from a fiber of 16 KiB. See ../test_languages.py.
ini_set("fiber.stack_size", "16K") !== false or exit(1);

(new Fiber(function () use ($argv) {
    foreach (array_slice($argv, 1) as $name) {
        foreach ([20, 64, 1100] as $size) {
            echo bin2hex(openssl_pbkdf2("password", "salt", $size, 9, $name)), "\n";
        }
    }
}))->start();
