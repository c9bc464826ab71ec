<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="8" failures="0" errors="0" time="0.456">
    <testsuite name="./test/calc_test.ts" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="adds" classname="./test/calc_test.ts" time="0.013" line="1" col="6">
        </testcase>
        <testcase name="adds zero" classname="./test/calc_test.ts" time="0.000" line="2" col="6">
        </testcase>
    </testsuite>
    <testsuite name="./test/cart_test.ts" tests="6" disabled="2" errors="0" failures="0">
        <testcase name="cart" classname="./test/cart_test.ts" time="0.050" line="1" col="6">
        </testcase>
        <testcase name="prints" classname="./test/cart_test.ts" time="0.000" line="5" col="6">
        </testcase>
        <testcase name="saves" classname="./test/cart_test.ts" time="0.000" line="6" col="11">
            <skipped/>
        </testcase>
        <testcase name="cart &gt; totals" classname="./test/cart_test.ts" time="0.021" line="2" col="11">
        </testcase>
        <testcase name="cart &gt; totals &gt; sums" classname="./test/cart_test.ts" time="0.001" line="2" col="49">
        </testcase>
        <testcase name="cart &gt; ships" classname="./test/cart_test.ts" time="0.000" line="3" col="11">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
