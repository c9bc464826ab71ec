<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="3" failures="0" errors="0" time="0.077">
    <testsuite name="./test/node_test.ts" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="cart" classname="./test/node_test.ts" time="0.027" line="2" col="1">
        </testcase>
    </testsuite>
    <testsuite name="ext:deno_node/testing.ts" tests="2" disabled="1" errors="0" failures="0">
        <testcase name="cart &gt; sums" classname="ext:deno_node/testing.ts" time="0.001" line="1" col="23191">
        </testcase>
        <testcase name="cart &gt; saves" classname="ext:deno_node/testing.ts" time="0.000" line="1" col="21231">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
