"""What several scenes use besides pictures: priors, their controls, and the frame of a script."""
