<testsuites id="" name="" tests="3" failures="1" skipped="2" errors="0" time="6.830473999999999">
<testsuite name="auth.setup.js" timestamp="2026-12-25T19:22:58.455Z" hostname="setup" tests="1" failures="1" skipped="0" time="0.094" errors="0">
<testcase name="logs in" classname="auth.setup.js" time="0.094">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/auth.setup.js-logs-in-setup/error-context.md]]
]]>
</system-out>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  [setup] › auth.setup.js:2:1 › logs in ────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: 2
    Received: 1

      1 | const { test, expect } = require("@playwright/test");
    > 2 | test("logs in", () => { expect(1).toBe(2); });
        |                                   ^
        at /home/runner/work/demo/demo/tests/auth.setup.js:2:35

    Error Context: ../test-results/auth.setup.js-logs-in-setup/error-context.md
]]>
</failure>
</testcase>
</testsuite>
<testsuite name="calc.spec.js" timestamp="2026-12-25T19:22:58.455Z" hostname="app" tests="2" failures="0" skipped="2" time="0" errors="0">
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