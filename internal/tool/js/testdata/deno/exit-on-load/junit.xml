<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="2" failures="0" errors="0" time="0.676">
    <testsuite name="./test/calc_test.ts" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="adds" classname="./test/calc_test.ts" time="0.001" line="1" col="6">
        </testcase>
        <testcase name="adds zero" classname="./test/calc_test.ts" time="0.000" line="2" col="6">
        </testcase>
    </testsuite>
</testsuites>
