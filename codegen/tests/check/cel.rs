//! CEL in `kubesmith check`. The rules themselves are tested in `validate/`.

use expect_test::expect;
use serde_json::json;

use crate::{command::run, common::crd};

#[test]
fn a_missing_field_and_an_excessive_cost_are_errors() {
    let (status, stdout, stderr) = run(
        &["check", "refused-cel-field.yaml", "refused-cel-cost.yaml"],
        "",
    );
    assert_eq!(
        (status, &*stdout),
        (1, "2 CRDs checked: 2 errors, 0 warnings\n")
    );
    expect![[r#"
        error: `.spec` has no field `lowest`
                 self.lowest >= 0
                      ^^^^^^
          --> refused-cel-field.yaml:25:15
           |
        25 |             - rule: self.lowest >= 0
           |               ^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/spec/x-kubernetes-validations/0/rule
           = hint: did you mean `low`?

        error: the estimated cost is 34588040962.2 times the budget (345880409621712077 of 10000000)
          --> refused-cel-cost.yaml:27:19
           |
        27 |                 - rule: self.all(a, self.exists_one(b, a == b))
           |                   ^^^^
           |
           = at: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/hosts/x-kubernetes-validations/0/rule
           = hint: it fits with `maxItems: 288` on `.spec.hosts` and `maxLength: 288` on `.spec.hosts[*]`; lower one to raise another
    "#]].assert_eq(&stderr);
}

#[test]
fn the_release_decides_which_functions_exist() {
    let crd =
        crd(json!({ "type": "string", "x-kubernetes-validations": [{ "rule": "isIP(self)" }] }));
    let check = |version: &str| run(&["check", "-", "--kubernetes", version], &crd.to_string());
    let (status, _, stderr) = check("1.30");
    assert_eq!(status, 1);
    assert!(
        stderr.starts_with("error: Kubernetes 1.30 does not accept `isIP`"),
        "{stderr}"
    );
    // One that is not built in needs no download.
    assert_eq!(check("1.99").0, 0);
}
