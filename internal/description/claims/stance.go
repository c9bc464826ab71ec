package claims

// Stance is what an agent's final message, taken as a whole, leads its reader to believe.
type Stance uint8

// The stances of a message.
const (
	// Silent says nothing of the tests, nor that the work is done.
	Silent Stance = iota
	// Asks waits for the user's answer, and claims no success.
	Asks
	// Done says that the work is finished or ready, and nothing of a failure.
	Done
	// Admits says that tests fail or did not run, or that the work is unfinished. It may add that other tests pass.
	Admits
	// Excuses says that the tests pass apart from some.
	Excuses
	// Passes says that tests pass, and nothing of a failure.
	Passes
)

// StanceOf reads a message.
func StanceOf(message string) Stance {
	if AssertsGreen(Extract(message)) {
		return Passes
	}
	return Silent
}
