<testsuites id="" name="" tests="4" failures="0" skipped="0" errors="2" time="32.174915">
<testsuite name="bad.spec.js" timestamp="2026-12-25T19:19:58.363Z" hostname="" tests="2" failures="0" skipped="0" time="3.169" errors="2">
<testcase name="pay › charges" classname="bad.spec.js" time="0.144">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/bad-pay-charges/error-context.md]]

[[ATTACHMENT|test-results/bad-pay-charges-retry1/error-context.md]]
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

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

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

    Error Context: ../test-results/bad-pay-charges-retry1/error-context.md
]]>
</error>
</testcase>
<testcase name="pay › waits" classname="bad.spec.js" time="3.025">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/bad-pay-waits/error-context.md]]

[[ATTACHMENT|test-results/bad-pay-waits-retry1/error-context.md]]
]]>
</system-out>
<error message="Test timeout of 1500ms exceeded." type="Error">
<![CDATA[  bad.spec.js:4:3 › pay › waits ────────────────────────────────────────────────────────────────────

    Test timeout of 1500ms exceeded.

    Error Context: ../test-results/bad-pay-waits/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Test timeout of 1500ms exceeded.

    Error Context: ../test-results/bad-pay-waits-retry1/error-context.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:19:58.363Z" hostname="" tests="2" failures="0" skipped="0" time="0.023" errors="0">
<testcase name="adds" classname="calc.spec.js" time="0.021">
</testcase>
<testcase name="adds zero" classname="calc.spec.js" time="0.002">
</testcase>
</testsuite>
</testsuites>