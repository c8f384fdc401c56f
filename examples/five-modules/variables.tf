variable "project_id" {
  description = "The project that holds the shop."
  type        = string
}

variable "region" {
  type    = string
  default = "europe-west1"
}
