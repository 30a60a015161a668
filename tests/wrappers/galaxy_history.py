"""One user's history in the test server, and what its tool forms offer."""


class History:
    def __init__(self, galaxy):
        self.galaxy = galaxy
        self.id = galaxy.histories.create_history()["id"]

    def upload(self, path, datatype, name):
        uploaded = self.galaxy.tools.upload_file(path, self.id, file_type=datatype)
        dataset = self.finish(uploaded)[0]
        self.galaxy.histories.update_dataset(self.id, dataset["id"], name=name)
        return {"src": "hda", "id": dataset["id"]}

    def run(self, tool, inputs):
        outputs = self.finish(self.galaxy.tools.run_tool(self.id, tool, inputs))
        return {output["output_name"]: {"src": "hda", "id": output["id"]} for output in outputs}

    def run_workflow(self, saved, inputs):
        """Runs a workflow as Galaxy exports it, and gives each tool step's outputs by its label."""
        workflow = self.galaxy.workflows.import_workflow_dict(saved)
        started = self.galaxy.workflows.invoke_workflow(
            workflow["id"],
            inputs=inputs,
            inputs_by="name",
            history_id=self.id,
            # As a user does by accepting the newer tools: new fields take their defaults.
            allow_tool_state_corrections=True,
            require_exact_tool_versions=False,
        )
        steps = self.galaxy.invocations.wait_for_invocation(started["id"], interval=1)["steps"]
        return {
            step["workflow_step_label"]: self.wait(step["job_id"])["outputs"]
            for step in steps
            if step["job_id"]
        }

    def finish(self, started):
        self.wait(started["jobs"][0]["id"])
        return started["outputs"]

    def wait(self, job_id):
        job = self.galaxy.jobs.wait_for_job(job_id, maxwait=600, interval=0.5, check=False)
        assert job["state"] == "ok", self.galaxy.jobs.show_job(job_id, full_details=True)
        return job

    def read(self, dataset):
        return self.galaxy.datasets.download_dataset(dataset["id"])

    def read_page(self, dataset):
        """Galaxy downloads a page as a zip file, so this asks for it as a browser does."""
        url = f"{self.galaxy.url}/datasets/{dataset['id']}/display?raw=true"
        response = self.galaxy.make_get_request(url)
        response.raise_for_status()
        return response.text

    def offered_models(self):
        """The datasets that the scan form lists under "Model file", and those it preselects."""
        form = self.galaxy.tools.build(
            "sixmascan_scan", inputs={"model|source": "history"}, history_id=self.id
        )
        [model] = [field for field in form["inputs"] if field["name"] == "model"]
        [case] = [case for case in model["cases"] if case["value"] == "history"]
        field = case["inputs"][0]
        return (
            [dataset["id"] for dataset in field["options"]["hda"]],
            [dataset["id"] for dataset in field["value"]["values"]],
        )
