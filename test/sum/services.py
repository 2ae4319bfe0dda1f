"""The digests of parts, against boto3 with moto, and rclone. scripts/test services runs this."""

import contextlib
import io
import logging
import os
import runpy
import unittest
from unittest import mock

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.exceptions import ClientError
from command import MIB, TreeTest
from moto.server import ThreadedMotoServer
from support import ROOT


class BucketTest(TreeTest):
    def setUp(self):
        """No setting of the user's survives, so boto3 can reach nothing but the stand-in."""
        super().setUp()
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
        server.start()
        self.addCleanup(server.stop)
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        settings = {
            "PATH": os.environ["PATH"],
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": endpoint,
        }
        self.enterContext(mock.patch.dict(os.environ, settings, clear=True))
        self.s3 = boto3.Session().client("s3")
        self.assertEqual(self.s3.meta.endpoint_url, endpoint)
        self.bucket = self.id().rsplit(".", 1)[1].replace("_", "-")[:60].strip("-")
        self.s3.create_bucket(Bucket=self.bucket)

    def upload(self, name, length, part_size=None, checksum="SHA256"):
        """Returns what the store says of the object."""
        path = self.write("top/" + name, self.random.randbytes(length))
        sizes = {"multipart_chunksize": part_size} if part_size else {}
        options = {"ExtraArgs": {"ChecksumAlgorithm": checksum}, "Config": TransferConfig(**sizes)}
        self.s3.upload_file(str(path), self.bucket, "copy/" + name, **options)
        answer = self.s3.get_object(Bucket=self.bucket, Key="copy/" + name, ChecksumMode="ENABLED")
        answer["Body"].close()
        return answer

    def list_bucket(self):
        """Runs the example on this test's client, and returns its exit status."""
        main = runpy.run_path(ROOT / "examples" / "bucket_list.py")["main"]
        with (
            mock.patch("boto3.client", return_value=self.s3),
            contextlib.redirect_stdout(io.StringIO()) as output,
            contextlib.redirect_stderr(io.StringIO()),
        ):
            status = main(self.bucket, "copy")
        self.write("list", output.getvalue())
        return status

    def test_no_object_is_left_out(self):
        def head_object(**request):
            if request["Key"] == "copy/a":
                raise ClientError({"Error": {"Code": "403"}}, "HeadObject")
            return head(**request)

        for name, checksum in ("a", "SHA256"), ("b", "CRC32"), ("c", "SHA256"):
            self.upload(name, 10, checksum=checksum)
        head, self.s3.head_object = self.s3.head_object, head_object
        self.assertEqual(self.list_bucket(), 1)
        self.assertRegex(self.listed(), rb"^UNKNOWN \(a.*403\nUNKNOWN \(b.*\nSHA256 \(c\) = ")
        for name in "a", "b":
            (self.folder / "top" / name).unlink()
        self.assertEqual((self.audit()[0], self.attempt("-Ctop", "-c", "list")[0]), (1, 1))

    def test_a_checksum_of_the_full_object(self):
        head = self.upload("a", 10)
        head |= {"ETag": '"0123-2"', "ChecksumType": "FULL_OBJECT"}
        self.s3.head_object = lambda **_: head
        self.assertEqual((self.list_bucket(), self.audit()[0]), (0, 0))

    def test_a_folder_against_its_bucket(self):
        for name, length, part_size in [
            ("empty", 0, None),
            ("d/small \\ and é", 1000, None),
            ("one part", 8 * MIB, None),
            ("default", 20 * MIB + 1, None),
            ("console", 18 * MIB, 17_179_870),
            ("minio", 18 * MIB, 16 * MIB),
            ("rclone", 9 * MIB, 5 * MIB),
            ("unusual", 9 * MIB, 7 * MIB),
        ]:
            self.upload(name, length, part_size)
        self.s3.put_object(Bucket=self.bucket, Key="copy-old/other", Body=b"")
        self.assertEqual(self.list_bucket(), 0)
        self.assertRegex(self.listed(), rb"S3-SHA256-7340032 \(unusual\) = .*=-2\n")
        self.assertEqual(self.sum("-C", "top", "-c", "--strict", "list").count(b": OK\n"), 8)
        self.assertEqual(self.audit()[:2], (0, b""))
        with open(self.folder / "top/console", "r+b") as file:
            file.write(b"rot")
        self.assertEqual(self.audit()[:2], (1, b"console: CHANGED\n"))

    def test_the_command_writes_the_stores_value(self):
        value = self.upload("a", 17 * MIB)["ChecksumSHA256"]
        self.assertEqual(
            self.sum("-Ctop", "-as3-sha256", "a").decode(), f"S3-SHA256 (a) = {value}\n"
        )
        self.sum("--expect", value, "top/a")
        attributes = self.s3.get_object_attributes(
            Bucket=self.bucket, Key="copy/a", ObjectAttributes=["Checksum"]
        )
        self.sum("-as3-sha256", "--expect", attributes["Checksum"]["ChecksumSHA256"], "top/a")

    def test_a_part_size_of_no_known_uploader(self):
        value = self.upload("a", 13 * MIB, 7 * MIB)["ChecksumSHA256"]
        self.assertIn(
            b"--part-size", self.failure("-Ctop", "--expect", value, "a", output=b"a: FAILED\n")
        )
        self.sum("--expect", value, "--part-size=7M", "top/a")

    def test_an_etag_and_a_crc(self):
        for length in 1000, 9 * MIB:
            head = self.upload("a", length, checksum="CRC32")
            self.assertIn(b"ETag", self.failure("--expect", head["ETag"], "top/a"))
            self.assertIn(b"a CRC", self.failure("--expect", head["ChecksumCRC32"], "top/a"))


class RcloneTest(TreeTest):
    def test_each_checks_the_others_list(self):
        lengths = [0, 1, 4 * MIB - 1, 4 * MIB, 4 * MIB + 1, 8 * MIB, 70 * MIB + 3]
        self.plant({f"d/é {length}": self.random.randbytes(length) for length in lengths})
        hashsum = ["rclone", "--config", os.devnull, "hashsum", "dropbox", "top"]
        theirs = self.write("list", self.output_of(*hashsum)).read_bytes()
        ours = self.write("ours", self.sum("-C", "top", "-r", "-a", "dropbox-sha256")).read_bytes()
        self.assertCountEqual(ours.splitlines(), theirs.splitlines())
        self.assertEqual(self.audit("-a", "dropbox-sha256")[:2], (0, b""))
        self.assertEqual(self.output_of(*hashsum, "--checkfile=ours").count(b"= d/"), len(lengths))


if __name__ == "__main__":
    unittest.main()
