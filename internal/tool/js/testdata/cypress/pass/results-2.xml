<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="2.1" tests="1" failures="0">
  <testsuite name="Root Suite" timestamp="2026-01-05T10:00:00" tests="0" file="cypress/e2e/accounts/settings/notifications/preferences/weekly-digest/unsubscribes-from-the-digest.cy.js" time="0.000" failures="0">
  </testsuite>
  <testsuite name="digest" timestamp="2026-01-05T10:00:00" tests="1" time="2.1" failures="0">
    <testcase name="digest unsubscribes" time="0.8" classname="unsubscribes">
    </testcase>
  </testsuite>
</testsuites>
