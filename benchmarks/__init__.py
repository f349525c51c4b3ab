"""Times the verifier against its peers. The method is in docs/performance.md."""
