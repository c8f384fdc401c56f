resource "google_container_node_pool" "this" {
  provider = google-beta

  cluster = var.cluster_id

  node_config {
    machine_type    = "c2-standard-60"
    service_account = var.service_account
  }
}
