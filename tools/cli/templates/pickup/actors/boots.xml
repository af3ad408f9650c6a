<!-- Change a number and save while you play. Give Pickup spots="item_armor_shard" to take that item's places in maps. -->
<Actor extends="base:pickups/pickup">
  <Pickup title="{name}" wait="10s"/>
  <SphereRenderComponent Radius="10" Color="#40c0ff">
    <Animator type="straight"/>
  </SphereRenderComponent>
  <LightRenderComponent Color="#40c0ff" Radius="120"/>
  <Springs factor="2" duration="8s"/>
</Actor>
