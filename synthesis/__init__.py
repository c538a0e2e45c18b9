"""Proposals to a plan: cross-domain rules, breakers and the verdict. Pure, like `domains`."""
