"""A FUSE file system that takes every write and reports a full disk only at close, as NFS can: MOUNTPOINT."""

import errno
import os
import stat
import sys

from mfusepy import FUSE, FuseOSError, Operations


class LateFailing(Operations):
    use_ns = True

    def __init__(self):
        self.sizes = {}

    def getattr(self, path, fh=None):
        if path == "/":
            return {"st_mode": stat.S_IFDIR | 0o777, "st_nlink": 2}
        if path not in self.sizes:
            raise FuseOSError(errno.ENOENT)
        return {"st_mode": stat.S_IFREG | 0o666, "st_nlink": 1, "st_size": self.sizes[path]}

    def readdir(self, path, fh):
        return [os.path.basename(name) for name in self.sizes]

    def create(self, path, mode, fi=None):
        self.sizes[path] = 0
        return 0

    def write(self, path, data, offset, fh):
        self.sizes[path] = max(self.sizes[path], offset + len(data))
        return len(data)

    def truncate(self, path, length, fh=None):
        self.sizes[path] = length

    def flush(self, path, fh):
        if self.sizes.get(path):
            raise FuseOSError(errno.ENOSPC)

    def rename(self, old, new):
        self.sizes[new] = self.sizes.pop(old)

    def unlink(self, path):
        del self.sizes[path]


FUSE(LateFailing(), sys.argv[1], foreground=True, nothreads=True)
