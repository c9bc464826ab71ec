package agent

// Settings says how a project gives an agent its hooks.
type Settings struct {
	// Path is the file, from the repository's root. It holds a list for each event under "hooks".
	Path string
	// Signs are the files and folders which show that a project uses the agent.
	Signs []string
	// Version is the file's "version", or 0 if it has none.
	Version int
	Hooks   []Hook
	// Entry returns an item of an event's list.
	Entry func(matcher, command string) any
	// Next is what the user must still do before the hooks run.
	Next string
}

// Hook is an event that greenproof wants.
type Hook struct {
	Event string
	// Matcher names the shell tool.
	Matcher string
	// MustSucceed is set where a failing hook would refuse the agent's command, hide its
	// output or send it back. That must not happen to a teammate who lacks greenproof.
	MustSucceed bool
}

// groupEntry is the form that most agents share: a matcher with a list of commands.
func groupEntry(matcher, command string) any {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	return struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}{matcher, []handler{{"command", command}}}
}
