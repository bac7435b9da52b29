import json
import subprocess
import sys

import metriccheck
from frozen import SCIKIT_LEARN, essence, key, path
from gallery.registry import entries


def write(name, results):
    lines = (f"{json.dumps(subject)}: {json.dumps(essence(result))}" for subject, result in results.items())
    path(name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


faulty, right = entries()
write("gallery", {key(e): metriccheck.check(e.function, e.metric).to_json() for e in (*faulty, *right)})
report = json.loads(subprocess.run([sys.executable, "-m", "metriccheck", *SCIKIT_LEARN], stdout=subprocess.PIPE).stdout)
write("scikit-learn", {result["subject"]: result for result in report["results"]})
