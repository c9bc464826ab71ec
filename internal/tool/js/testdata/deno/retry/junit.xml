<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="2" failures="0" errors="0" time="0.073">
    <testsuite name="./test/retry_test.ts" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="connects" classname="./test/retry_test.ts" time="0.013" line="2" col="6">
        </testcase>
        <testcase name="c" classname="./test/retry_test.ts" time="0.000" line="3" col="6">
        </testcase>
    </testsuite>
</testsuites>
