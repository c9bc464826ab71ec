<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="5" failures="0" errors="1" time="0.637">
    <testsuite name="./test/calc_test.ts" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="adds" classname="./test/calc_test.ts" time="0.001" line="1" col="6">
        </testcase>
        <testcase name="adds zero" classname="./test/calc_test.ts" time="0.000" line="2" col="6">
        </testcase>
    </testsuite>
    <testsuite name="./test/exit_test.ts" tests="3" disabled="1" errors="1" failures="0">
        <testcase name="a" classname="./test/exit_test.ts" time="0.001" line="1" col="6">
        </testcase>
        <testcase name="b" classname="./test/exit_test.ts" time="0.000" line="2" col="6">
            <error message="Cancelled"/>
        </testcase>
        <testcase name="c" classname="./test/exit_test.ts" line="3" col="6">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
