/** The CrossGuard pack: `pulumi up --policy-pack infra/policy`. */
import { PolicyPack, type ResourceValidationPolicy } from "@pulumi/policy";
import * as pulumi from "@pulumi/pulumi";
import { type Deployment, deploymentOf, knownOnlyAtUp } from "./rule.ts";
import { RULES, violations } from "./rules.ts";

let deployment: Deployment | undefined;

/** Read at the first cloud resource, because until then a wrong setting is the program's to explain. */
function thisDeployment(): Deployment {
  deployment ??= deploymentOf(pulumi.runtime.allConfig(), pulumi.getProject(), pulumi.getStack());
  return deployment;
}

const rules = RULES.map(
  (rule): ResourceValidationPolicy => ({
    name: rule.name,
    description: rule.description,
    validateResource(resource, report) {
      if (!(resource.type in rule.checks)) return;
      for (const violation of violations(rule, resource, thisDeployment())) report(violation);
    },
  }),
);

const notice: ResourceValidationPolicy = {
  name: "not-yet-checked",
  description: "Names the steps whose connection or files a preview cannot know.",
  enforcementLevel: "advisory",
  validateResource(resource, report) {
    const unknown = knownOnlyAtUp(resource).join(" and ");
    if (unknown) report(`Not known yet: ${unknown}. \`up\` applies the rules just before this step runs.`);
  },
};

new PolicyPack("doorman", { enforcementLevel: "mandatory", policies: [...rules, notice] });
