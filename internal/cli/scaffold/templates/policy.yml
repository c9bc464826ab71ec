# greenproof's policy. It is read from the base branch, so a change counts once
# it is merged. 'greenproof explain RULE' names the keys that bear on a rule.
version: 1

# Workflows that must have run, and ones that are not judged. The keys "jobs"
# and "steps" work alike.
#workflows:
#  require: [<%with .TestWorkflow%><%printf "%q" .%><%end%>]
#  ignore: [<%with .ChoreWorkflow%><%printf "%q" .%><%end%>]

# Which pull requests must fill the template: agents, all or never.
#template:
#  applies: agents

# A change wholly inside these paths needs no tests and no template.
#exempt: ["docs/**", "**/*.md"]

# Skipped tests that you accept, by name or by the reason that they give.
#skips:
#  allow:
#    - match: "*windows*"
#      why: needs Windows
#      until: 2027-06-01

# Commands that CI must have run.
#commands:
#  require: [<%with .Command%><%printf "%q" .%><%end%>]

# The level of a rule: block, warn, note or off.
#rules:
#  tasks-cached: block

# Levels for pull requests by agents only. A person can accept such a finding.
agent-rules:
  test-weakened: block
  echo-test: block

# Who may accept a finding: writers, or others to leave out the author.
#accept:
#  by: writers
