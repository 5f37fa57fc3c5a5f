"""Many runs at once, and questions that go beyond one."""
