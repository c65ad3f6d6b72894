//! What the oldest release's `core/v1` imports. It gets the newest `meta/v1`, as `kube` demands.

pub mod pkg {
    pub mod apis {
        pub mod meta {
            pub mod v1 {
                pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::*;

                pub mod descriptors {
                    use k8s_openapi::kubesmith::{Described, Descriptor};

                    pub static CONDITION: Descriptor = *super::Condition::DESCRIPTOR;
                    pub static LABEL_SELECTOR: Descriptor = *super::LabelSelector::DESCRIPTOR;
                    pub static OBJECT_META: Descriptor = *super::ObjectMeta::DESCRIPTOR;
                }
            }
        }
    }
}
