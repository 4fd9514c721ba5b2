"""A printed command gives the same arguments when it is typed again."""

import json
import subprocess
import sys

from nqueens_batch.support.wording import command_line

WORDS = ["run", "5,22", "my run", "it's", 'a"b', "C:\\my runs\\", "a&b", "(x)", "-\\n", "é"]


def test_the_shell_reads_back_the_same_words():
    line = command_line(["-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *WORDS])
    done = subprocess.run(line.replace("nqueens-batch", f'"{sys.executable}"', 1), shell=True, capture_output=True)
    assert json.loads(done.stdout) == WORDS
