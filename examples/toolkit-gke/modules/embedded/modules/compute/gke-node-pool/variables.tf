variable "cluster_id" {
  type = string
}

variable "service_account" {
  type = string
}
