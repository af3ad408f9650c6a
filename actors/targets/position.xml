<!-- A named place for others to aim at. -->
<Actor type="Target"
  classname="target_position misc_teleporter_dest info_teleport_destination info_notnull info_null"/>
