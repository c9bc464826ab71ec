<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="4" failures="0" errors="0" time="0.051">
    <testsuite name="./test/db_test.ts" tests="4" disabled="2" errors="0" failures="0">
        <testcase name="db" classname="./test/db_test.ts" time="0.014" line="1" col="6">
        </testcase>
        <testcase name="db &gt; writes" classname="./test/db_test.ts" time="0.004" line="2" col="11">
        </testcase>
        <testcase name="db &gt; writes &gt; inserts" classname="./test/db_test.ts" time="0.000" line="2" col="49">
            <skipped/>
        </testcase>
        <testcase name="db &gt; queries" classname="./test/db_test.ts" time="0.000" line="3" col="11">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
