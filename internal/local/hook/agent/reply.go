package agent

import (
	"encoding/json"
	"io"
)

// Reply is the answer to a stop. At most one part is set. No other event is
// ever answered, so the hook cannot approve, refuse or change a command.
type Reply struct {
	// SendBack is what the agent must deal with before it stops.
	SendBack string
	// Tell is for the person.
	Tell string
}

// Streams are the hook's standard output and standard error.
type Streams struct{ Out, Err io.Writer }

// Answer prints the reply as the agent expects it.
func (a *Agent) Answer(reply Reply, to Streams) error {
	if reply == (Reply{}) {
		return nil
	}
	return a.reply(reply, to)
}

func (s Streams) print(object map[string]string) error { return json.NewEncoder(s.Out).Encode(object) }

// replyWithDecision is the form that most agents share.
func replyWithDecision(reply Reply, to Streams) error {
	if reply.SendBack != "" {
		return to.print(map[string]string{"decision": "block", "reason": reply.SendBack})
	}
	return to.print(map[string]string{"systemMessage": reply.Tell})
}
