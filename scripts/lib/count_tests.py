"""Sums GoogleTest's XML results, and says why tests were skipped."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def main() -> None:
    passed = failed = 0
    reasons: Counter[str] = Counter()
    for path in Path(sys.argv[1]).glob("*.xml"):
        for test in ElementTree.parse(path).iter("testcase"):
            if test.find("failure") is not None:
                failed += 1
            elif (skip := test.find("skipped")) is not None:
                reasons[" ".join(skip.get("message", "").splitlines()[1:])[:120]] += 1
            else:
                passed += 1
    for reason, count in reasons.most_common():
        print(f"skipped {count}: {reason}")
    print(f"{passed} passed, {failed} failed, {reasons.total()} skipped")


if __name__ == "__main__":
    main()
