package proc

// Detach starts the program with no input or output, and lets it outlive this one.
func (c Cmd) Detach() error {
	cmd := c.command()
	cmd.Dir = c.Dir
	cmd.Env = c.Env
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
