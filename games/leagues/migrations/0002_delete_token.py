from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]
    operations = [migrations.DeleteModel("Token")]
