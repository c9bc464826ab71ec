<testsuites id="" name="" tests="4" failures="0" skipped="3" errors="1" time="5.399992">
<testsuite name="bad.spec.js" timestamp="2026-12-25T19:22:03.125Z" hostname="" tests="2" failures="0" skipped="1" time="0.06" errors="1">
<testcase name="pay › charges" classname="bad.spec.js" time="0.06">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/bad-pay-charges/error-context.md]]
]]>
</system-out>
<error message="card declined" type="Error">
<![CDATA[  bad.spec.js:3:3 › pay › charges › submit ─────────────────────────────────────────────────────────

    Error: card declined

      1 | const { test, expect } = require("@playwright/test");
      2 | test.describe("pay", () => {
    > 3 |   test("charges", async () => { await test.step("submit", () => { throw new Error("card declined"); }); });
        |                                                                         ^
      4 |   test("waits", async () => { test.setTimeout(1500); await new Promise(() => {}); });
      5 | });
      6 |
        at /home/runner/work/demo/demo/tests/bad.spec.js:3:73
        at /home/runner/work/demo/demo/tests/bad.spec.js:3:33

    Error Context: ../test-results/bad-pay-charges/error-context.md
]]>
</error>
</testcase>
<testcase name="pay › waits" classname="bad.spec.js">
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:22:03.125Z" hostname="" tests="2" failures="0" skipped="2" time="0" errors="0">
<testcase name="adds" classname="calc.spec.js">
<skipped>
</skipped>
</testcase>
<testcase name="adds zero" classname="calc.spec.js">
<skipped>
</skipped>
</testcase>
</testsuite>
</testsuites>