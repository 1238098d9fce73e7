.PHONY: test-slurm

test-slurm: build
	@.ci/setup test slurmctld slurmd slurm-client munge
	Tests/Slurm/with-cluster $(VENV)/pytest -q -p no:cacheprovider Tests/Slurm
