module "vpc" {
  source = "./modules/embedded/modules/network/vpc"

  project_id = var.project_id
  region     = var.region
  name       = var.deployment_name
}

module "service-account" {
  source = "./modules/embedded/modules/project/service-account"

  project_id = var.project_id
  name       = "${var.deployment_name}-nodes"
}

module "gke-cluster" {
  source = "./modules/embedded/modules/scheduler/gke-cluster"

  project_id = var.project_id
  region     = var.region
  name       = var.deployment_name
  network    = module.vpc.network_id
}

module "gke-node-pool" {
  source = "./modules/embedded/modules/compute/gke-node-pool"

  cluster_id      = module.gke-cluster.cluster_id
  service_account = module.service-account.email
}
