<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="deno test" tests="5" failures="0" errors="0" time="0.649">
    <testsuite name="./test/calc_test.ts" tests="2" disabled="1" errors="0" failures="0">
        <testcase name="adds" classname="./test/calc_test.ts" line="1" col="6">
            <skipped/>
        </testcase>
        <testcase name="adds zero" classname="./test/calc_test.ts" time="0.007" line="2" col="6">
        </testcase>
    </testsuite>
    <testsuite name="./test/cart_test.ts" tests="3" disabled="3" errors="0" failures="0">
        <testcase name="cart" classname="./test/cart_test.ts" line="1" col="6">
            <skipped/>
        </testcase>
        <testcase name="prints" classname="./test/cart_test.ts" line="5" col="6">
            <skipped/>
        </testcase>
        <testcase name="saves" classname="./test/cart_test.ts" line="6" col="11">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
