"""Print a checksum list of the objects in an S3 bucket, for aeshashsum to compare with a folder.

Usage: bucket_list.py BUCKET [FOLDER]
It needs boto3, and downloads no object. Names are printed without the folder. An object whose
checksum is not known gets a line that cannot be read, so that no check or audit passes without it.
"""

import sys
from typing import Any

import boto3

SMALLEST_PART = 1024  # that aeshashsum takes; only an object's single part can be smaller
UNKNOWN = "UNKNOWN"


def describe(s3: Any, bucket: str, key: str) -> tuple[str, str]:
    """Returns the tag and the value of an object's line."""
    head = s3.head_object(Bucket=bucket, Key=key, ChecksumMode="ENABLED")
    algorithm = next((name for name in ("SHA256", "SHA512") if head.get("Checksum" + name)), None)
    if not algorithm:
        return UNKNOWN, "stored without a SHA-2 checksum"

    # Some stores leave the number of parts to the ETag, and give no ChecksumType.
    digest, _, parts = head["Checksum" + algorithm].partition("-")
    parts = parts or head["ETag"].strip('"').partition("-")[2]
    if head.get("ChecksumType", "COMPOSITE" if parts else "FULL_OBJECT") == "FULL_OBJECT":
        return algorithm, digest
    first = s3.head_object(Bucket=bucket, Key=key, PartNumber=1)
    part_size = max(first["ContentLength"], SMALLEST_PART)
    return f"S3-{algorithm}-{part_size}", f"{digest}-{parts or first.get('PartsCount', 1)}"


def main(bucket: str, folder: str = "") -> int:
    s3 = boto3.client("s3")
    prefix = folder.removesuffix("/") + "/" if folder.strip("/") else ""
    status = 0
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        for item in page.get("Contents", []):
            key = item["Key"]
            if key.endswith("/") and item["Size"] == 0:  # the console's marker of a folder
                continue
            try:
                tag, value = describe(s3, bucket, key)
            except s3.exceptions.ClientError as error:
                tag, value = UNKNOWN, f"refused with error {error.response['Error']['Code']}"
            if tag == UNKNOWN:
                print(f"{key!r} was {value}", file=sys.stderr)
                status = 1
            name = key.removeprefix(prefix).lstrip("/")
            escaped = name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
            print("\\" * (escaped != name) + f"{tag} ({escaped}) = {value}")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
