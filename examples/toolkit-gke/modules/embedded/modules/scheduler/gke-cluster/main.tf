resource "google_container_cluster" "this" {
  provider = google-beta

  project                  = var.project_id
  name                     = var.name
  location                 = var.region
  network                  = var.network
  initial_node_count       = 1
  remove_default_node_pool = true
}

module "workload_identity" {
  source  = "terraform-google-modules/kubernetes-engine/google//modules/workload-identity"
  version = ">= 40.0"

  project_id = var.project_id
  name       = "${google_container_cluster.this.name}-jobs"
}

output "cluster_id" {
  value = google_container_cluster.this.id
}
