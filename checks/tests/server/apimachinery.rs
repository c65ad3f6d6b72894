//! What the oldest release's `core/v1` imports. It gets the newest `meta/v1`, as `kube` demands.

pub mod pkg {
    pub mod apis {
        pub mod meta {
            pub mod v1 {
                pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::*;

                pub mod descriptors {
                    use k8s_openapi::kubesmith::{Described, Descriptor};

                    pub fn condition() -> &'static Descriptor<'static> {
                        super::Condition::DESCRIPTOR
                    }

                    pub fn label_selector() -> &'static Descriptor<'static> {
                        super::LabelSelector::DESCRIPTOR
                    }

                    pub fn object_meta() -> &'static Descriptor<'static> {
                        super::ObjectMeta::DESCRIPTOR
                    }
                }
            }
        }
    }
}
