import subprocess
import sys

SCRIPT = """
import cv2, numpy, threadpoolctl
from screentell.inference.runtime import CUDA
from screentell.worker.pace import share_cores
cv2.setNumThreads(4)
threadpoolctl.threadpool_limits(4)
share_cores(CUDA)
print(cv2.getNumThreads(), *{pool["num_threads"] for pool in threadpoolctl.threadpool_info()})
"""


def test_beside_a_gpu_the_libraries_keep_no_pools_of_their_own():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == ["1", "1"]
