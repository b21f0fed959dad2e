/* see notes/*.txt */
def A;
