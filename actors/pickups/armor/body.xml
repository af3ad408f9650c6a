<Actor extends="pickups/pickup" classname="item_armor_body item_armorInv">
  <MeshRenderComponent Mesh="models/powerups/armor/armor_red.md3"/>
  <Pickup title="Heavy armour" icon="icons/iconr_red" wait="25s" sound="sound/misc/ar2_pkup.wav"/>
  <GivesArmor amount="100"/>
</Actor>
